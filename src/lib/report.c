#include "report.h"

#include "log.h"

#include <string.h>

HOT void cl_report_start(struct report *report)
{
	struct cpuload_reading *reading = &report->reading;

	/* -1 in every integer. */
	memset(reading, 0xff, sizeof(*reading));
	reading->size = sizeof(*reading);
	reading->status = reading->limit_status = CPULOAD_OK;
	reading->error_number = 0;
	reading->limit = CPULOAD_LIMIT_UNKNOWN;
	reading->load = reading->cores = reading->capacity = reading->cpu_seconds = -1;
	reading->user = reading->system = reading->iowait = reading->steal = -1;
	reading->quota = reading->throttled = reading->throttled_seconds = -1;
	reading->pressure_some = reading->pressure_full = -1;
	report->limit_path = report->cgroup_path = "";
}

HOT int32_t cl_report_deliver(const struct report *report, struct cpuload_reading *reading)
{
	uint32_t size = reading->size < sizeof(*reading) ? reading->size : sizeof(*reading);

	if (size == sizeof(*reading))
		*reading = report->reading;
	else
		memcpy(reading, &report->reading, size);
	reading->size = size;
	return report->reading.status;
}

HOT void cl_report_total(struct report *report, const struct track *track)
{
	if (track->has_baseline)
		report->reading.cpu_seconds = track->cpu_ns.sum / NS_PER_SECOND;
}

HOT void cl_report_track(struct report *report, struct track *track,
			 const struct capacity *capacity)
{
	struct cpuload_reading *reading = &report->reading;

	reading->status = track->status;
	reading->cores = track->cores;
	reading->window_ns = track->window_ns;
	if (!capacity)
		return;

	reading->load = cl_track_load(track, capacity->cores);
	reading->capacity = capacity->cores;
	reading->limit = capacity->limit;
	reading->limit_status = capacity->status;
	if (capacity->binding)
		report->limit_path = capacity->binding->path;
	if (capacity->own)
		report->cgroup_path = capacity->own->path;
}

HOT void cl_report_machine(struct report *report, struct machine_track *machine, uint32_t cpus,
			   uint32_t flags)
{
	struct cpuload_reading *reading = &report->reading;

	cl_report_track(report, &machine->track,
			&(struct capacity){.cores = cpus, .limit = CPULOAD_LIMIT_CPUS});
	if (flags & CPULOAD_WITH_SPLIT) {
		reading->user = machine->user;
		reading->system = machine->system;
		reading->iowait = machine->iowait;
		reading->steal = machine->steal;
	}
}

HOT void cl_log_snapshot(const char *target, int32_t id, const struct track *track,
			 const struct snapshot *snapshot)
{
	bool fell = snapshot->counters.busy < track->cpu_ns.last ||
		    snapshot->counters.wall_ns < track->baseline.wall_ns;

	LOG(snapshot->interruption || fell ? CPULOAD_LOG_DEBUG : CPULOAD_LOG_TRACE,
	    "%s %d: CPU time %" PRIu64 " -> %" PRIu64 " in units of %" PRId64 " ns, clock %" PRId64
	    " -> %" PRId64 " ns, %u CPUs",
	    target, id, track->baseline.busy, snapshot->counters.busy, snapshot->unit_ns,
	    track->baseline.wall_ns, snapshot->counters.wall_ns, snapshot->cpus);
}
