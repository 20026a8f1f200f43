#include "tasks.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_CPUS = 8192 };

static struct task tasks[256];
static int task_count;

static int thread_count(int process)
{
	int count = 0;

	for (int i = 0; i < task_count; i++)
		count += tasks[i].process == process;
	return count;
}

/* The kernel shows a mask as groups of 32 bits, the highest first. */
static void print_mask(FILE *file, const char *list)
{
	uint32_t words[MAX_CPUS / 32] = {0};
	long last = 0;

	for (char *end = NULL; *list; list = end + (*end == ',')) {
		long first = strtol(list, &end, 10);

		last = *end == '-' ? strtol(end + 1, &end, 10) : first;
		for (long cpu = first; cpu <= last; cpu++)
			words[cpu / 32] |= 1U << cpu % 32;
	}
	for (long word = last / 32; word >= 0; word--)
		fprintf(file, word ? "%08x," : "%08x", words[word]);
}

static void put_status(const char *folder, const struct task *task)
{
	char path[96];
	char every_cpu[32];
	const char *allowed = task->allowed ? task->allowed : every_cpu;
	unsigned long long page_kb = (unsigned long long)sysconf(_SC_PAGESIZE) / 1024;

	snprintf(every_cpu, sizeof(every_cpu), "0-%d", recorded_cpus() - 1);
	snprintf(path, sizeof(path), "%s/status", folder);

	FILE *file = begin_file(path);

	fputs("Name:\t", file);
	for (const char *letter = task->name; *letter; letter++) {
		if (*letter == '\n')
			fputs("\\n", file);
		else
			fputc(*letter, file);
	}
	fprintf(file, "\nUmask:\t0022\nState:\t%c (state)\nTgid:\t%d\nNgid:\t0\nPid:\t%d\n",
		task->state, task->process, task->id);
	fprintf(file, "PPid:\t%d\nUid:\t0\t0\t0\t0\nNStgid:\t%d\nNSpid:\t%d\n", task->parent,
		task->process, task->id);
	fprintf(file, "VmSize:\t%8llu kB\nVmRSS:\t%8llu kB\nThreads:\t%d\nCpus_allowed:\t",
		task->virtual_bytes / 1024, task->resident_pages * page_kb,
		thread_count(task->process));
	print_mask(file, allowed);
	fprintf(file, "\nCpus_allowed_list:\t%s\nMems_allowed_list:\t0\n", allowed);
	fprintf(file, "voluntary_ctxt_switches:\t%llu\nnonvoluntary_ctxt_switches:\t%llu\n",
		task->voluntary_switches, task->involuntary_switches);
	end_file(file);
}

/* `counters` differs from `task` where the kernel sums a process's threads. */
static void put_folder(const char *folder, const struct task *task, const struct task *counters)
{
	unsigned long long page_size = (unsigned long long)sysconf(_SC_PAGESIZE);

	put_in(folder, "stat",
	       "%d (%s) %c %d %d %d 0 -1 4194304 %llu 0 %llu 0 %llu %llu %llu 0 20 0 %d 0 %llu "
	       "%llu %llu 18446744073709551615 1 1 0 0 0 0 0 0 0 0 0 0 %d 0 0 0 0 0 0 0 0 0 0 0 0 "
	       "0 0\n",
	       task->id, task->name, task->state, task->parent, task->process, task->process,
	       counters->minor_faults, counters->major_faults, counters->user, counters->system,
	       counters->reaped, thread_count(task->process), task->start, task->virtual_bytes,
	       task->resident_pages, task->id == task->process ? 17 : -1);
	put_in(folder, "statm", "%llu %llu 0 1 0 1 0\n", task->virtual_bytes / page_size,
	       task->resident_pages);
	put_in(folder, "schedstat", "%llu %llu 9\n", (counters->user + counters->system) * 10000000,
	       task->run_queue_wait_ns);
	put_in(folder, "comm", "%s\n", task->name);
	put_in(folder, "cgroup", "%s", task->cgroup);
	put_status(folder, task);
}

static void put_task(const struct task *task)
{
	struct task own = *task;
	char path[64];

	if (task->id == task->process) {
		snprintf(path, sizeof(path), "proc/%d", task->id);
		put_folder(path, task, task);
		/* The main thread has what the others leave. */
		for (int i = 0; i < task_count; i++)
			if (tasks[i].process == task->id && &tasks[i] != task)
				own.user -= tasks[i].user < own.user ? tasks[i].user : own.user;
	}
	snprintf(path, sizeof(path), "proc/%d/task/%d", task->process, task->id);
	put_folder(path, task, &own);
	snprintf(path, sizeof(path), "proc/%d/task/%d/children", task->process, task->id);

	FILE *file = begin_file(path);

	for (int i = 0; i < task_count; i++)
		if (tasks[i].id && tasks[i].parent == task->id && tasks[i].id == tasks[i].process)
			fprintf(file, "%d ", tasks[i].id);
	end_file(file);
}

void put_tasks(void)
{
	for (int i = 0; i < task_count; i++)
		if (tasks[i].id)
			put_task(&tasks[i]);
}

void forget_tasks(void)
{
	task_count = 0;
}

static struct task *add_task(struct task task)
{
	int slot = 0;

	while (slot < task_count && tasks[slot].id)
		slot++;
	ck_assert_int_lt(slot, LENGTH(tasks));
	task_count += slot == task_count;
	tasks[slot] = task;
	put_task(&tasks[slot]);
	return &tasks[slot];
}

struct task *add_process(int pid, int parent)
{
	return add_task((struct task){.id = pid,
				      .process = pid,
				      .parent = parent,
				      .state = 'S',
				      .name = "worker",
				      .cgroup = "0::/\n",
				      .start = 5000});
}

struct task *add_thread(const struct task *process, int id)
{
	return add_task((struct task){.id = id,
				      .process = process->id,
				      .parent = process->parent,
				      .state = 'S',
				      .name = "thread",
				      .cgroup = process->cgroup,
				      .start = process->start + 10});
}

void remove_task(struct task *task)
{
	int id = task->id;
	char path[64];

	if (id == task->process)
		snprintf(path, sizeof(path), "proc/%d", id);
	else
		snprintf(path, sizeof(path), "proc/%d/task/%d", task->process, id);
	drop(path);
	for (int i = 0; i < task_count; i++)
		if (tasks[i].id == id || tasks[i].process == id)
			tasks[i] = (struct task){0};
}

void reap(struct task *parent, struct task *child)
{
	parent->reaped += child->user + child->system + child->reaped;
	remove_task(child);
}
