#include "rows.h"

int cl_read_probe_by_files(const struct rows *rows, struct round *round, struct probe *probe)
{
	struct task_stat stat;
	int status = cl_read_task_stat(&round->source, task_of(rows, probe->id), &stat);

	if (status)
		return status;
	if (rows->of_threads ? thread_has_ended(&stat) : process_has_ended(&stat))
		return CPULOAD_EXITED;
	probe->counters.busy = stat.user_ticks + stat.system_ticks;
	if (round->by_files)
		probe->identity = (uint64_t)start_ns_of(round, &stat);
	else
		probe->counters.busy *= NS_PER_TICK;
	return CPULOAD_OK;
}

/* A newcomer can have used no more than the time since, and will not match to the nanosecond. */
static bool clock_proves_same_thread(const struct round *round, const struct row *row,
				     const struct probe *probe)
{
	return probe->counters.busy == row->track.cpu_ns.last ||
	       probe->counters.busy > (uint64_t)(round->wall_ns - row->track.baseline.wall_ns);
}

/* If so, the attempt will be made again, and what it finds does not matter. */
static bool caller_has_changed(const struct round *round)
{
	struct proc_entry entry;

	return !cl_read_proc_entry(&round->source, 0, &entry) &&
	       !is_same_entry(&entry, &round->now.self.entry);
}

static int is_same_task(const struct rows *rows, const struct round *round, const struct row *row,
			const struct probe *probe, bool *is_same)
{
	struct task_stat stat;

	if (round->by_files) {
		*is_same = !round->rebooted &&
			   is_same_start((int64_t)row->identity, (int64_t)probe->identity);
		return CPULOAD_OK;
	}

	/* Inode numbers repeat from one boot to the next. */
	*is_same = probe->identity == row->identity && !round->restored;
	if (*is_same)
		return CPULOAD_OK;
	if (are_own_threads(rows, round)) {
		*is_same = clock_proves_same_thread(round, row, probe);
		if (*is_same || caller_has_changed(round))
			return CPULOAD_OK;
	}

	int status = cl_read_task_stat(&round->source, task_of(rows, probe->id), &stat);
	*is_same = !status && cl_was_there_before(round, start_ns_of(round, &stat));
	return status;
}

static int identify(const struct rows *rows, const struct round *round, const struct row *row,
		    struct probe *probe, enum continuity owner)
{
	bool is_same = row && owner != FRESH;
	int status = is_same && owner == CONTINUES ? is_same_task(rows, round, row, probe, &is_same)
						   : CPULOAD_OK;

	probe->continuity = is_same ? owner : FRESH;
	probe->interruption =
		(uint8_t)interruption_of(round, row && !is_same ? CPULOAD_REPLACED : 0);
	if (is_same)
		probe->capacity = row->capacity;
	return status;
}

int cl_skip_unreadable(const struct round *round, struct probe *probe, int status)
{
	probe->is_gone = status != CPULOAD_OK;
	return cl_optional(&round->source, status);
}

struct sweep {
	struct rows *rows;
	struct round *round;
	probe_reader read;
	enum continuity owner;
	uint32_t hint;
};

/* As it is listed, while the kernel still has the task in its caches. */
static int probe_task(void *state, int32_t id, uint64_t inode)
{
	struct sweep *sweep = state;
	struct rows *rows = sweep->rows;
	struct round *round = sweep->round;
	int status;

	if (!id)
		return VISIT_MORE;

	struct probe *probe = cl_array_push(&rows->probes, sizeof(*probe));
	if (!probe)
		return CPULOAD_NO_MEMORY;
	probe->id = id;
	probe->identity = inode;

	do
		status = sweep->read(rows, round, probe);
	while (!status && cl_was_held_up(round, 0));
	probe->counters.wall_ns = round->wall_ns;

	const struct row *row = cl_array_find_id(&rows->rows, sizeof(*row), id, &sweep->hint);
	probe->has_row = row != NULL;
	if (!status)
		status = identify(rows, round, row, probe, sweep->owner);
	return status ? cl_skip_unreadable(round, probe, status) : VISIT_MORE;
}

/* A folder that changes while it is listed may name an entry twice. Returns how many have a row. */
static uint32_t put_in_order(struct array *listed)
{
	struct probe *probes = listed->items;
	uint32_t with_row = 0;
	uint32_t kept = 0;

	cl_array_sort_by_id(listed, sizeof(*probes));
	for (uint32_t i = 0; i < listed->count; i++) {
		if (kept && probes[i].id == probes[kept - 1].id)
			continue;
		with_row += probes[i].has_row;
		if (kept++ != i)
			probes[kept - 1] = probes[i];
	}
	listed->count = kept;
	return with_row;
}

/* A listing of threads can skip one when another ends, so the missing are asked for by id. */
static int probe_unlisted(struct sweep *sweep)
{
	struct rows *rows = sweep->rows;
	const struct row *all = rows->rows.items;
	uint32_t listed = rows->probes.count;
	int status = CPULOAD_OK;
	uint32_t hint = 0;

	for (uint32_t i = 0; i < rows->rows.count && !status; i++) {
		struct array sorted = {.items = rows->probes.items, .count = listed};

		if (!cl_array_find_id(&sorted, sizeof(struct probe), all[i].id, &hint))
			status = probe_task(sweep, all[i].id, 0);
	}
	cl_array_sort_by_id(&rows->probes, sizeof(struct probe));
	return status;
}

int cl_rows_read(struct rows *rows, struct round *round, probe_reader read, enum continuity owner)
{
	struct sweep sweep = {rows, round, read, owner, 0};

	rows->attempt++;
	rows->probes.count = 0;
	cl_start_timing(round);

	int status = rows->of_threads
			     ? cl_list_threads(&round->source, rows->pid, probe_task, &sweep)
			     : cl_list_processes(&round->source, probe_task, &sweep);
	if (!status && put_in_order(&rows->probes) < rows->rows.count && rows->of_threads)
		status = probe_unlisted(&sweep);

	if (!status && !cl_array_reserve(&rows->rows, rows->probes.count, sizeof(struct row)))
		return CPULOAD_NO_MEMORY;
	return status;
}

/* Leaves the probes that were read, and the rows that one of them continues. */
static void drop_the_gone(struct rows *rows)
{
	struct probe *probes = rows->probes.items;
	struct row *all = rows->rows.items;
	uint32_t continued = 0;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < rows->probes.count; i++) {
		if (probes[i].is_gone)
			continue;
		continued += probes[i].continuity != FRESH;
		if (kept++ != i)
			probes[kept - 1] = probes[i];
	}
	rows->probes.count = kept;
	if (continued == rows->rows.count)
		return;

	uint32_t hint = 0;
	kept = 0;
	for (uint32_t i = 0; i < rows->rows.count; i++) {
		const struct probe *probe =
			cl_array_find_id(&rows->probes, sizeof(*probe), all[i].id, &hint);

		if (!probe || probe->continuity == FRESH)
			cl_metrics_free(all[i].metrics);
		else if (kept++ != i)
			all[kept - 1] = all[i];
	}
	rows->rows.count = kept;
}

void cl_rows_commit(struct rows *rows, const struct round *round, uint32_t cpus)
{
	drop_the_gone(rows);

	const struct probe *probes = rows->probes.items;
	struct row *all = rows->rows.items;
	uint32_t kept = rows->rows.count;

	/* From the back, so that rows move up in place to make room for new ones. */
	for (uint32_t i = rows->probes.count; i--;) {
		const struct probe *probe = &probes[i];
		struct row *row = &all[i];

		if (!kept || all[kept - 1].id != probe->id)
			*row = (struct row){.id = probe->id};
		else if (--kept != i)
			*row = all[kept];

		row->identity = probe->identity;
		row->capacity = probe->capacity;
		cl_metrics_break(row->metrics, probe->continuity);
		cl_track_advance(&row->track,
				 &(struct snapshot){probe->counters,
						    round->by_files ? NS_PER_TICK : 1, cpus,
						    probe->interruption, probe->continuity});
	}
	rows->rows.count = rows->probes.count;
	cl_array_trim(&rows->rows, sizeof(struct row));
	cl_array_trim(&rows->probes, sizeof(struct probe));
}

void cl_rows_free(struct rows *rows)
{
	const struct row *all = rows->rows.items;

	for (uint32_t i = 0; i < rows->rows.count; i++)
		cl_metrics_free(all[i].metrics);
	cl_array_free(&rows->rows);
	cl_array_free(&rows->probes);
}

uint32_t cl_row_count(const void *state)
{
	return ((const struct rows *)state)->rows.count;
}

void cl_report_row(void *state, const struct limits *limits, uint32_t index, struct report *report)
{
	struct row *row = (struct row *)((struct rows *)state)->rows.items + index;
	bool has_capacity = row->capacity.generation && is_current(&row->capacity, limits);

	report->reading.id = row->id;
	cl_report_track(report, &row->track, has_capacity ? &row->capacity : NULL);
	cl_report_total(report, &row->track);
}
