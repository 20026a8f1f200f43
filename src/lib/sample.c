/* Taking a sample: read until the caller's identity holds still, then commit. */
#include "sampler.h"

#include "kernel/clock.h"
#include "log.h"

static HOT struct round round_of(struct cpuload_sampler *sampler)
{
	return (struct round){
		.source = {sampler->root.count ? sampler->root.items : NULL, &sampler->failure},
		.limits = &sampler->limits,
		.flags = sampler->flags,
		.pid = sampler->pid,
		.cgroup = sampler->cgroup.count ? sampler->cgroup.items : NULL,
	};
}

/* Between the hooks, nothing but the cheap check for a restore may run. */
static HOT int check_pause(struct cpuload_sampler *sampler, struct self *self)
{
	bool held;

	*self = cl_self_last_known();
	cl_forget_failure(&(struct source){.failure = &sampler->failure});
	if (self->lineage && !self->paused)
		return CPULOAD_OK;

	int status = cl_self_verify(&sampler->failure, self, &held);
	return self->paused ? CPULOAD_CHECKPOINTING : status;
}

static int read_target(struct cpuload_sampler *sampler, struct round *round, bool is_reset)
{
	struct self self;
	int status = check_pause(sampler, &self);

	*round = round_of(sampler);
	for (int attempt = 0; !status; attempt++) {
		if (attempt == MAX_IDENTITY_ATTEMPTS)
			return cl_self_never_held(&sampler->failure);

		bool held;
		int outcome = cl_round_begin(round, &self,
					     sampler->has_previous ? &sampler->previous : NULL);
		if (is_reset)
			round->interruption = CPULOAD_NOT_YET;
		if (!outcome)
			outcome = sampler->target->read(sampler->state, round);

		/* Also after a failure: a restore in mid-read can garble a file. */
		status = cl_self_verify(&sampler->failure, &self, &held);
		if (!status && held)
			return outcome;
		cl_limits_expire(&sampler->limits, self.epoch != round->now.self.epoch);
		if (!status)
			*round = round_of(sampler);
	}
	return status;
}

HOT void cl_keep_texts(struct cpuload_sampler *sampler, struct report *report, bool failed)
{
	const struct failure *failure = failed                         ? &sampler->failure
					: report->reading.limit_status ? &sampler->limits.failure
								       : NULL;

	report->reading.error_number = failure ? failure->error_number : 0;
	sampler->failed_path = failure ? text_of(&failure->path) : "";
	sampler->limit_path = report->limit_path;
	sampler->cgroup_path = report->cgroup_path;
}

static int32_t id_of(const struct cpuload_sampler *sampler, const struct round *round)
{
	const struct target *target = sampler->target;

	if (target != &cl_process_target && target != &cl_threads_target &&
	    target != &cl_tree_target && target != &cl_children_target)
		return -1;
	if (sampler->pid)
		return sampler->pid;
	/* Only the read can tell who "self" is under a root. */
	if (round->source.root)
		return -1;
	return round->now.self.pid ? round->now.self.pid : cl_self_last_known().pid;
}

/* Returns the length of the window that it ends, as far as the clock can tell. */
static int64_t end_window(struct cpuload_sampler *sampler, const struct round *round)
{
	/* A root's uptime may not have been readable. */
	if (round->source.root && !round->wall_ns)
		return 0;

	int64_t end_ns = round->wall_ns ? round->wall_ns : cl_clock_ns(CLOCK_MONOTONIC);
	int64_t window_ns = sampler->has_window_end ? end_ns - sampler->window_end_ns : 0;

	sampler->window_end_ns = end_ns;
	sampler->has_window_end = true;
	return window_ns;
}

static void log_outcome(const struct cpuload_sampler *sampler, const struct report *report,
			int64_t window_ns)
{
	const struct cpuload_reading *reading = &report->reading;

	LOG(discards_window(reading->status) ? CPULOAD_LOG_DEBUG : CPULOAD_LOG_TRACE,
	    "%s %d: %s after %" PRId64 " ns: load %" PRId64 " ppm, errno %d %s",
	    sampler->target->name, reading->id, cpuload_status_name(reading->status), window_ns,
	    reading->load < 0 ? -1 : (int64_t)(reading->load * 1e6), reading->error_number,
	    sampler->failed_path);
}

/* Returns the status of the read alone. */
static HOT int take_sample(struct cpuload_sampler *sampler, struct report *report, bool is_reset)
{
	const struct target *target = sampler->target;
	struct round round;
	int failure = read_target(sampler, &round, is_reset);

	cl_report_start(report);
	report->reading.status = failure;
	report->reading.id = id_of(sampler, &round);
	sampler->has_rows = !failure && target->row_count;
	if (!failure) {
		target->commit(sampler->state, &round, report);
		sampler->previous = round.now;
		sampler->has_previous = true;
	}
	if (target->report_totals)
		target->report_totals(sampler->state, report);
	cl_keep_texts(sampler, report, failure);

	int status = report->reading.status;
	int64_t window_ns = status == CPULOAD_TOO_SOON ? round.wall_ns - sampler->window_end_ns
						       : end_window(sampler, &round);
	if (discards_window(status)) {
		cl_limits_expire(&sampler->limits, false);
		if (!is_reset)
			cl_discard_window(&sampler->discards, status, window_ns);
	}
	if (status != CPULOAD_CHECKPOINTING)
		log_outcome(sampler, report, window_ns);
	return failure;
}

HOT void cl_sample(struct cpuload_sampler *sampler, struct report *report)
{
	take_sample(sampler, report, false);
}

int cl_reset(struct cpuload_sampler *sampler)
{
	struct report report;

	return take_sample(sampler, &report, true);
}

/* Details read after a restore or a fork would not belong to the row's window. */
static int read_row(struct cpuload_sampler *sampler, struct round *round, uint32_t index)
{
	const struct self *sampled = &sampler->previous.self;
	struct self self;
	bool held;
	int status = check_pause(sampler, &self);
	if (status)
		return status;

	cl_round_aim(round, &self);
	round->boot_offset_ns = sampler->previous.boot_offset_ns;
	int outcome = sampler->target->read_row(sampler->state, round, index);

	status = cl_self_verify(&sampler->failure, &self, &held);
	if (status || self.epoch == sampled->epoch)
		return status ? status : outcome;
	cl_forget_failure(&round->source);
	return self.lineage == sampled->lineage ? CPULOAD_RESTORED : CPULOAD_FORKED;
}

void cl_inspect_row(struct cpuload_sampler *sampler, uint32_t index, uint32_t flags,
		    struct report *report)
{
	struct round round = round_of(sampler);

	round.flags = flags;
	int failure = read_row(sampler, &round, index);

	cl_report_start(report);
	if (failure) {
		struct report row = *report;

		sampler->target->report_row(sampler->state, &sampler->limits, index, &row);
		report->reading.status = failure;
		report->reading.id = row.reading.id;
		report->reading.cpu_seconds = row.reading.cpu_seconds;
	} else {
		sampler->target->commit_row(sampler->state, &round, index, report);
	}
	cl_keep_texts(sampler, report, failure);
}

int cl_read_name(struct cpuload_sampler *sampler, int32_t id, char *name, size_t size)
{
	bool is_thread = id && sampler->target == &cl_threads_target;
	struct task task = {id && !is_thread ? id : sampler->pid, is_thread ? id : 0};
	/* Not the sampler's own, which the last reading's texts still point to. */
	struct failure failure = {0};
	struct source source = {round_of(sampler).source.root, &failure};
	struct self self = cl_self_last_known();
	bool held;

	if (self.paused)
		cl_self_verify(&failure, &self, &held);

	int status =
		self.paused ? CPULOAD_CHECKPOINTING : cl_read_task_name(&source, task, name, size);
	cl_array_free(&failure.path);
	return status;
}
