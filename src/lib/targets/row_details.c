/* What costs more than a row's CPU time: its capacity and its metrics. */
#include "rows.h"

#include "kernel/clock.h"
#include "kernel/machine.h"

/* A task's own cgroup file costs about as much as this many lines of a cgroup's list of threads. */
enum { LINES_PER_FILE = 24, FEW_ROWS = 16 };

static int read_capacity(const struct rows *rows, struct round *round, int32_t id,
			 struct group *known, struct capacity *capacity)
{
	return rows->of_threads ? cl_read_thread_capacity(round, task_of(rows, id), known, capacity)
				: cl_read_process_capacity(round, id, known, capacity);
}

struct claim {
	struct rows *rows;
	const struct limits *limits;
	struct group *group;
	uint32_t hint;
};

static int claim_probe(void *state, int32_t id, uint64_t inode)
{
	struct claim *claim = state;
	struct probe *probe =
		cl_array_find_id(&claim->rows->probes, sizeof(*probe), id, &claim->hint);

	(void)inode;
	if (probe && !is_current(&probe->capacity, claim->limits))
		probe->capacity.own = claim->group;
	return VISIT_MORE;
}

/* One file names all of a cgroup's tasks, which saves asking each for its cgroup. */
static int claim_members(struct rows *rows, struct round *round, struct group *group)
{
	struct claim claim = {rows, round->limits, group, 0};
	struct place place;

	if (!group || group->listed_in == rows->attempt)
		return CPULOAD_OK;
	group->listed_in = rows->attempt;
	if (!cl_locate_cgroup(&round->limits->mounts, group->hierarchy, group->path, &place))
		return CPULOAD_OK;
	return cl_optional(&round->source,
			   cl_list_cgroup_threads(&round->source, &place, claim_probe, &claim));
}

static uint32_t forget_stale_capacities(struct rows *rows, const struct limits *limits)
{
	struct probe *probes = rows->probes.items;
	uint32_t stale = 0;

	for (uint32_t i = 0; i < rows->probes.count; i++) {
		if (!probes[i].is_gone && !is_current(&probes[i].capacity, limits)) {
			probes[i].capacity = (struct capacity){0};
			stale++;
		}
	}
	return stale;
}

int cl_rows_read_capacities(struct rows *rows, struct round *round)
{
	struct probe *probes = rows->probes.items;
	uint64_t stale = forget_stale_capacities(rows, round->limits);
	uint64_t tasks = UINT64_MAX;
	int status = CPULOAD_OK;

	if (!stale)
		return CPULOAD_OK;

	bool must_list = are_own_threads(rows, round) && !round->by_files;
	if (stale > FEW_ROWS && !round->by_files && !must_list)
		status = cl_optional(&round->source, cl_read_task_count(&round->source, &tasks));

	bool by_lists = must_list || tasks <= stale * LINES_PER_FILE;
	/* The only thread is where its process is. */
	if (rows->of_threads && rows->probes.count == 1)
		probes->capacity.own = rows->likely;
	else if (!status && by_lists)
		status = claim_members(rows, round, rows->likely);

	for (uint32_t i = 0; i < rows->probes.count && !status; i++) {
		struct capacity *capacity = &probes[i].capacity;

		if (probes[i].is_gone || is_current(capacity, round->limits))
			continue;
		status = read_capacity(rows, round, probes[i].id, capacity->own, capacity);
		if (status)
			status = cl_skip_unreadable(round, &probes[i], status);
		else if (by_lists && i + 1 < rows->probes.count)
			status = claim_members(rows, round, capacity->own);
	}
	return status;
}

/* All at once, from the cgroup's list. The probes still match the rows that they became. */
static int read_own_capacity(struct rows *rows, struct round *round, uint32_t index)
{
	const struct probe *probe = (struct probe *)rows->probes.items + index;
	int status = is_current(&probe->capacity, round->limits)
			     ? CPULOAD_OK
			     : cl_rows_read_capacities(rows, round);

	((struct row *)rows->rows.items)[index].capacity = probe->capacity;
	return !status && probe->is_gone ? CPULOAD_EXITED : status;
}

/* Whoever has taken the id since the sample must not lend the row its metrics. */
static int check_still_the_same(const struct rows *rows, const struct round *round,
				const struct row *row)
{
	struct task_stat stat;
	int status = cl_read_task_stat(&round->source, task_of(rows, row->id), &stat);
	if (status)
		return status;

	int64_t start_ns = start_ns_of(round, &stat);
	if (round->by_files)
		return is_same_start((int64_t)row->identity, start_ns) ? CPULOAD_OK
								       : CPULOAD_EXITED;

	int64_t age_ns = cl_clock_ns(CLOCK_MONOTONIC) - row->track.baseline.wall_ns;
	int64_t seen_ns = cl_clock_ns(CLOCK_BOOTTIME) - round->boot_offset_ns - age_ns;
	return start_ns <= seen_ns ? CPULOAD_OK : CPULOAD_EXITED;
}

int cl_read_row(void *state, struct round *round, uint32_t index)
{
	struct rows *rows = state;
	struct row *row = (struct row *)rows->rows.items + index;
	int status = CPULOAD_OK;

	if (!is_current(&row->capacity, round->limits))
		status = are_own_threads(rows, round)
				 ? read_own_capacity(rows, round, index)
				 : read_capacity(rows, round, row->id, NULL, &row->capacity);
	if (status || !(round->flags & CPULOAD_WITH_METRICS))
		return status;
	status = cl_metrics_read(&row->metrics, round, task_of(rows, row->id));
	return status ? status : check_still_the_same(rows, round, row);
}

void cl_commit_row(void *state, const struct round *round, uint32_t index, struct report *report)
{
	const struct row *row = (struct row *)((struct rows *)state)->rows.items + index;

	cl_report_row(state, round->limits, index, report);
	if (round->flags & CPULOAD_WITH_METRICS) {
		cl_metrics_commit(row->metrics, report);
		cl_report_metric_totals(report, row->metrics);
	}
}
