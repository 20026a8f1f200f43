/*
 * What one sampler has just read about the running machine, for the next ones. Without it, watching
 * 100 processes would parse mountinfo 100 times. Called inside the gate.
 */
#pragma once

#include "kernel/mounts.h"
#include "round.h"

/* These give false if nothing fresh enough is there, and always when reading by files. */
bool cl_recall_mounts(const struct round *round, struct mounts *mounts);
bool cl_recall_online_cpus(const struct round *round, uint32_t *count);

void cl_share_mounts(const struct round *round, const struct mounts *mounts);
void cl_share_online_cpus(const struct round *round, uint32_t count);
