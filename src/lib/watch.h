/* One process over time: its CPU counter, and whether it is still the same process. */
#pragma once

#include "round.h"

struct sighting {
	struct snapshot snapshot; /* without the number of CPUs */
	int32_t pid;
	int32_t listed_pid; /* its name in a listing of /proc, which differs for pid 0 */
	struct proc_entry entry;
	int64_t start_ns;
	bool has_stat; /* cl_watch_need_stat() reads it otherwise */
	bool is_idle_and_alive;
	struct task_stat stat;
};

struct watch {
	struct sighting last;
	struct sighting now;
	bool has_last;
	bool was_absent;
};

/* Fills in watch->now. */
int cl_watch_read(struct watch *watch, struct round *round);
int cl_watch_need_stat(struct watch *watch, const struct round *round);
void cl_watch_commit(struct watch *watch);
