/* A reading on its way to the caller. */
#pragma once

#include "capacity.h"

struct report {
	struct cpuload_reading reading;
	const char *limit_path;
	const char *cgroup_path;
};

/* Every figure -1. */
void cl_report_start(struct report *report);
/* Into a reading of the caller's size. Returns the status. */
int32_t cl_report_deliver(const struct report *report, struct cpuload_reading *reading);

void cl_report_total(struct report *report, const struct track *track);
/* Status, cores and window; and with a capacity, that and the load. */
void cl_report_track(struct report *report, struct track *track, const struct capacity *capacity);
void cl_report_machine(struct report *report, struct machine_track *machine, uint32_t cpus,
		       uint32_t flags);

/* The numbers behind a decision, for the log. Call it before the track advances. */
void cl_log_snapshot(const char *target, int32_t id, const struct track *track,
		     const struct snapshot *snapshot);
