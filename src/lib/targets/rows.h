/* The rows of a list of threads or processes, which come and go. */
#pragma once

#include "metrics.h"
#include "target.h"

struct row {
	int32_t id;
	uint64_t identity; /* the inode in /proc; when reading by files, the start time */
	struct track track;
	struct capacity capacity;
	struct metrics *metrics;
};

/* What this round read for a task, before it is committed to a row. */
struct probe {
	int32_t id;
	uint8_t continuity;
	uint8_t interruption;
	bool is_gone;
	bool has_row;
	uint64_t identity;
	struct counters counters;
	struct capacity capacity;
};

struct rows {
	bool of_threads;
	int32_t pid; /* whose threads */
	uint32_t attempt;
	struct group *likely; /* for threads, the cgroup of their process */
	struct array rows;    /* in order of id */
	struct array probes;  /* likewise */
};

static inline struct task task_of(const struct rows *rows, int32_t id)
{
	return rows->of_threads ? (struct task){rows->pid, id} : (struct task){id, 0};
}

/*
 * CRIU reopens files before it brings threads back, so a dump that finds a file of one of these
 * open cannot be restored. Whatever can be learnt another way is.
 */
static inline bool are_own_threads(const struct rows *rows, const struct round *round)
{
	return rows->of_threads && round->is_caller;
}

/* Reads the CPU time, in the round's unit, and when reading by files also the identity. */
typedef int (*probe_reader)(const struct rows *rows, struct round *round, struct probe *probe);
int cl_read_probe_by_files(const struct rows *rows, struct round *round, struct probe *probe);

/* `owner` says what became of all the tasks at once; with CONTINUES, each speaks for itself. */
int cl_rows_read(struct rows *rows, struct round *round, probe_reader read, enum continuity owner);
/* One task that has ended or is denied does not fail the list. */
int cl_skip_unreadable(const struct round *round, struct probe *probe, int status);
/* Gives every probe a current capacity. */
int cl_rows_read_capacities(struct rows *rows, struct round *round);
/* `cpus` is how many can work for one row. */
void cl_rows_commit(struct rows *rows, const struct round *round, uint32_t cpus);
void cl_rows_free(struct rows *rows);

/* For struct target. The state begins with its rows. */
uint32_t cl_row_count(const void *state);
void cl_report_row(void *state, const struct limits *limits, uint32_t index, struct report *report);
int cl_read_row(void *state, struct round *round, uint32_t index);
void cl_commit_row(void *state, const struct round *round, uint32_t index, struct report *report);
