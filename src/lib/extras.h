/*
 * Figures that are read on request and share the window of a load: the user and system split,
 * throttling and pressure. A target's reader fills in `now`.
 */
#pragma once

#include "report.h"

enum { EXTRA_FLAGS = CPULOAD_WITH_SPLIT | CPULOAD_WITH_THROTTLING | CPULOAD_WITH_PRESSURE };

struct extra_counters {
	struct split_counters split;
	struct throttling_counters throttling;
	struct pressure_counters pressure;
};

struct extras {
	struct extra_counters now;
	struct extra_counters baseline; /* the end of the last window */
	struct extra_counters start;    /* its start; all unknown if it gave no figure */
	struct total throttled_ns;
	bool has_throttled_total;
};

/* Of the tightest quota, if there is one. */
int cl_read_throttling(struct extras *extras, struct round *round, const struct capacity *capacity);
/* Call it once the report has the status, load and window. `capacity` may be NULL. */
void cl_extras_commit(struct extras *extras, const struct round *round,
		      const struct capacity *capacity, struct report *report);
void cl_report_extra_totals(struct report *report, const struct extras *extras);
