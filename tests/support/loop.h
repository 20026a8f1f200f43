/* Threads that sample without end and record what they get, for tests/criu/storm.py. */
#pragma once

#include <cpuload.h>

/* `folder` has the file "events", which the test writes, and gets the file "records". */
void loop_prepare(const char *folder);
/*
 * `row` is the id of the row to record, or -1 for the reading itself. `truth_path` is a file that
 * begins with the target's counters, or NULL for this process or the thread `row` of it.
 */
void loop_start(struct cpuload_sampler *sampler, int index, int row, unsigned seed,
		const char *truth_path);
