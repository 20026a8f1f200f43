/* Who a process or thread is, and how long it has run. A task that is gone is CPULOAD_EXITED. */
#pragma once

#include "file.h"

/* Of the folder in /proc. New after a restore, a fork or PID reuse, but also after eviction. */
struct proc_entry {
	uint64_t device;
	uint64_t inode;
	int64_t change_ns;
};

static inline bool is_same_entry(const struct proc_entry *one, const struct proc_entry *other)
{
	return one->inode == other->inode && one->change_ns == other->change_ns &&
	       one->device == other->device;
}

struct task_stat {
	int32_t pid;
	int32_t parent;
	char state;
	uint64_t minor_faults;
	uint64_t major_faults;
	uint64_t user_ticks;
	uint64_t system_ticks;
	uint64_t reaped_ticks;
	uint64_t threads;
	uint64_t start_ticks;
	uint64_t virtual_bytes;
	uint64_t resident_pages;
	uint64_t stack_address; /* moves with exec; 0 without the right to trace */
};

static inline bool thread_has_ended(const struct task_stat *stat)
{
	return stat->state == 'Z' || stat->state == 'X';
}

/* The state is that of the main thread, which the others may outlive. */
static inline bool process_has_ended(const struct task_stat *stat)
{
	return thread_has_ended(stat) && stat->threads <= 1;
}

struct task_ids {
	int32_t process;     /* 0 if the file does not say */
	uint32_t namespaces; /* more than 1 if /proc is of an outer PID namespace */
};

struct task_schedule {
	uint64_t run_ns;
	uint64_t wait_ns;
	uint64_t runs; /* 0 for a task that has run means that the kernel keeps no such record */
};

/* For a source without a root. */
int cl_read_proc_entry(const struct source *source, int32_t pid, struct proc_entry *entry);
int cl_read_task_stat(const struct source *source, struct task task, struct task_stat *stat);
int cl_read_task_ids(const struct source *source, int32_t pid, struct task_ids *ids);
int cl_read_task_schedule(const struct source *source, struct task task,
			  struct task_schedule *schedule);
int cl_read_task_name(const struct source *source, struct task task, char *name, size_t size);
/* A third of the cost of listing them. */
int cl_has_one_thread(const struct source *source, int32_t pid, bool *has_one);

int cl_list_processes(const struct source *source, id_visitor visit, void *state);
int cl_list_threads(const struct source *source, int32_t pid, id_visitor visit, void *state);
