#include "process.h"

#include "kernel/clock.h"

HOT int cl_process_read_limits(struct process *process, struct round *round, int32_t pid)
{
	int status = CPULOAD_OK;

	if (process->watch.now.snapshot.interruption)
		cl_limits_expire(round->limits, false);
	cl_limits_begin(round);
	if (!is_current(&process->capacity, round->limits))
		status = cl_read_process_capacity(round, pid, NULL, &process->capacity);
	if (!status && round->flags & CPULOAD_WITH_THROTTLING)
		status = cl_read_throttling(&process->extras, round, &process->capacity);
	return status;
}

static int read_split(struct process *process, const struct round *round)
{
	const struct task_stat *stat = &process->watch.now.stat;
	struct split_counters *split = &process->extras.now.split;

	if (round->is_caller) {
		struct own_usage usage = cl_own_usage();

		*split = (struct split_counters){true, usage.user_ns, usage.system_ns};
		return CPULOAD_OK;
	}

	int status = cl_watch_need_stat(&process->watch, round);
	*split = (struct split_counters){!status, stat->user_ticks, stat->system_ticks};
	return status;
}

static HOT int read_process(void *state, struct round *round)
{
	struct process *process = state;
	int status = cl_watch_read(&process->watch, round);

	if (!status && round->flags & CPULOAD_WITH_SPLIT)
		status = read_split(process, round);
	if (!status)
		status = cl_process_read_limits(process, round, round->pid);
	if (!status && round->flags & CPULOAD_WITH_METRICS)
		status = cl_metrics_read(&process->metrics, round, (struct task){round->pid, 0});
	return status;
}

HOT void cl_process_advance(struct process *process, const struct round *round, uint64_t busy,
			    int64_t unit_ns, struct report *report)
{
	struct snapshot snapshot = process->watch.now.snapshot;

	snapshot.counters.busy = busy;
	snapshot.unit_ns = unit_ns;
	snapshot.cpus = round->limits->online_cpus;
	cl_log_snapshot("process", process->watch.now.listed_pid, &process->track, &snapshot);
	cl_track_advance(&process->track, &snapshot);
	cl_watch_commit(&process->watch);

	if (report->reading.id < 0)
		report->reading.id = process->watch.now.listed_pid;
	cl_report_track(report, &process->track, &process->capacity);
	if (round->flags & EXTRA_FLAGS)
		cl_extras_commit(&process->extras, round, &process->capacity, report);
}

static HOT void commit_process(void *state, const struct round *round, struct report *report)
{
	struct process *process = state;
	const struct snapshot *snapshot = &process->watch.now.snapshot;

	cl_process_advance(process, round, snapshot->counters.busy, snapshot->unit_ns, report);
	if (process->metrics) {
		cl_metrics_break(process->metrics, snapshot->continuity);
		cl_metrics_commit(process->metrics, report);
	}
	/* One total for the caller, which every sampler and the checkpoint hook keep up to date. */
	process->caller_total_ns =
		round->is_caller ? cl_self_record_cpu(&round->now.self, snapshot->counters.busy)
				 : 0;
}

static HOT void report_totals(void *state, struct report *report)
{
	const struct process *process = state;

	cl_report_total(report, &process->track);
	if (process->caller_total_ns > 0)
		report->reading.cpu_seconds = process->caller_total_ns / NS_PER_SECOND;
	cl_report_extra_totals(report, &process->extras);
	if (process->metrics)
		cl_report_metric_totals(report, process->metrics);
}

static void release(void *state)
{
	cl_metrics_free(((struct process *)state)->metrics);
}

const struct target cl_process_target = {
	.name = "process",
	.state_size = sizeof(struct process),
	.read = read_process,
	.commit = commit_process,
	.report_totals = report_totals,
	.release = release,
};
