/*
 * A kind of target. A sample has two steps, because a checkpoint may land anywhere in the first:
 * `read` does the I/O, changes no baseline or total, and may be repeated; `commit` does no I/O.
 * All zeros is a new state.
 */
#pragma once

#include "report.h"

struct target {
	const char *name;
	size_t state_size;
	int (*read)(void *state, struct round *round);
	void (*commit)(void *state, const struct round *round, struct report *report);
	/* Called after every sample, failed ones too. May be NULL. */
	void (*report_totals)(void *state, struct report *report);
	void (*release)(void *state); /* may be NULL */

	/* For lists. */
	uint32_t (*row_count)(const void *state);
	void (*report_row)(void *state, const struct limits *limits, uint32_t index,
			   struct report *report);
	/* For lists of tasks: the same two steps, for the details of one row. */
	int (*read_row)(void *state, struct round *round, uint32_t index);
	void (*commit_row)(void *state, const struct round *round, uint32_t index,
			   struct report *report);
};

extern const struct target cl_process_target;
extern const struct target cl_system_target;
extern const struct target cl_cgroup_target;
extern const struct target cl_environment_target;
extern const struct target cl_tree_target;
extern const struct target cl_children_target;
extern const struct target cl_cpus_target;
extern const struct target cl_threads_target;
extern const struct target cl_processes_target;
