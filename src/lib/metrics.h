/* Memory, descriptors, faults, switches, I/O and run-queue wait of a process or a thread. */
#pragma once

#include "report.h"

struct metrics;

/* Allocates *metrics on first use. */
int cl_metrics_read(struct metrics **metrics, struct round *round, struct task task);
/* Tells the totals what became of the task's counters, before the next commit. Takes NULL. */
void cl_metrics_break(struct metrics *metrics, enum continuity continuity);
/* Advances the totals, and reports the present values. */
void cl_metrics_commit(struct metrics *metrics, struct report *report);
void cl_report_metric_totals(struct report *report, const struct metrics *metrics);
void cl_metrics_free(struct metrics *metrics);
