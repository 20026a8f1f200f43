/* Every process. */
#include "rows.h"

#include "kernel/clock.h"

struct processes {
	struct rows rows;
	struct track round_track; /* counts no CPU time: it judges the window as a whole */
	int64_t wall_ns;
};

static int read_by_clock(const struct rows *rows, struct round *round, struct probe *probe)
{
	(void)rows;
	(void)round;
	return cl_process_clock(probe->id, &probe->counters.busy) ? CPULOAD_OK : CPULOAD_EXITED;
}

static int read_processes(void *state, struct round *round)
{
	struct processes *processes = state;
	int status =
		cl_rows_read(&processes->rows, round,
			     round->by_files ? cl_read_probe_by_files : read_by_clock, CONTINUES);

	processes->wall_ns = round->wall_ns;
	cl_limits_begin(round);
	if (!status)
		status = cl_need_online_cpus(round);
	if (!status && !(round->flags & CPULOAD_CORES_ONLY))
		status = cl_rows_read_capacities(&processes->rows, round);
	return status;
}

static void commit_processes(void *state, const struct round *round, struct report *report)
{
	struct processes *processes = state;
	struct snapshot snapshot = {.counters.wall_ns = processes->wall_ns,
				    .interruption = round->interruption};

	cl_rows_commit(&processes->rows, round, round->limits->online_cpus);
	report->reading.status = cl_track_advance(&processes->round_track, &snapshot);
	report->reading.window_ns = processes->round_track.window_ns;
}

static void release(void *state)
{
	cl_rows_free(&((struct processes *)state)->rows);
}

const struct target cl_processes_target = {
	.name = "processes",
	.state_size = sizeof(struct processes),
	.read = read_processes,
	.commit = commit_processes,
	.release = release,
	.row_count = cl_row_count,
	.report_row = cl_report_row,
	.read_row = cl_read_row,
	.commit_row = cl_commit_row,
};
