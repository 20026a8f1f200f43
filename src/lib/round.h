/* One attempt at a sample: where to read, and what befell the caller since the last one. */
#pragma once

#include "compare.h"
#include "self.h"

struct limits;

/* When a sample was taken, and by whom. */
struct moment {
	struct self self;
	uint64_t boot_id;
	int64_t boot_ns;        /* CLOCK_BOOTTIME outside any time namespace */
	int64_t boot_offset_ns; /* by which the target's /proc shifted start times */
};

struct round {
	struct source source;
	struct limits *limits;
	uint32_t flags;
	int32_t pid;
	const char *cgroup;

	bool is_caller; /* the target is the calling process, whose clock can be read */
	bool by_files;  /* ids in /proc name no clocks or masks: a root, or a foreign /proc */
	int64_t boot_offset_ns; /* by which /proc shifts start times */
	int64_t wall_ns;        /* at the latest timed read; under a root, the uptime */
	int rereads;

	struct moment now;
	int64_t previous_boot_ns;
	/* CPULOAD_OK, or why no figure may reach back to the previous sample. */
	int interruption;
	bool forked;
	bool restored;
	bool rebooted;
	bool evicted; /* the caller's own /proc entry is new, for whatever reason */
};

/* Decides how to read the target, without I/O. */
void cl_round_aim(struct round *round, const struct self *self);
/* Fills in all that follows `cgroup`. `previous` is NULL for the first sample. */
int cl_round_begin(struct round *round, const struct self *self, const struct moment *previous);

/*
 * A counter and the wall clock belong together only if the reader was not held up in between:
 *
 *	cl_start_timing(round);
 *	do
 *		status = read_counter();
 *	while (!status && cl_was_held_up(round, 0));
 *
 * Then round->wall_ns is the counter's time, and the timing of a next read has started.
 */
void cl_start_timing(struct round *round);
/* `slow_ns` is what the read may take on its own, if that is long. */
bool cl_was_held_up(struct round *round, int64_t slow_ns);

/* A start time that does not depend on the caller's time namespace. It is up to a tick early. */
static inline int64_t start_ns_of(const struct round *round, const struct task_stat *stat)
{
	return (int64_t)(stat->start_ticks * NS_PER_TICK - (uint64_t)round->boot_offset_ns);
}

static inline bool is_same_start(int64_t one_ns, int64_t other_ns)
{
	return (uint64_t)one_ns - (uint64_t)other_ns + (NS_PER_TICK - 1) < 2 * NS_PER_TICK - 1;
}

/* Whether a task whose /proc entry is new already had its id at the previous sample. */
bool cl_was_there_before(const struct round *round, int64_t start_ns);

/* The caller's own interruption comes first, as it explains the target's. */
static inline int interruption_of(const struct round *round, int reason)
{
	return round->interruption ? round->interruption : reason;
}
