/* The processes and threads of a recording. Change the fields; pass() writes them. */
#pragma once

#include "recording.h"

struct task {
	int id;
	int process; /* equal to id for a process, whose counters are those of all its threads */
	int parent;
	char state;
	const char *name;
	const char *allowed; /* a CPU list; NULL for every online CPU */
	const char *cgroup;  /* the text of the cgroup file */
	unsigned long long start;
	unsigned long long user;
	unsigned long long system;
	unsigned long long reaped;
	unsigned long long minor_faults;
	unsigned long long major_faults;
	unsigned long long voluntary_switches;
	unsigned long long involuntary_switches;
	unsigned long long run_queue_wait_ns;
	unsigned long long resident_pages;
	unsigned long long virtual_bytes;
};

/* These write the new task at once. */
struct task *add_process(int pid, int parent);
struct task *add_thread(const struct task *process, int id);
/* Without a word to the parent, as when that ignores SIGCHLD. */
void remove_task(struct task *task);
/* Hands its time, and what it has reaped, to its parent. */
void reap(struct task *parent, struct task *child);

void put_tasks(void);
void forget_tasks(void);
