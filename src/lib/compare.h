/* The one comparison of two snapshots, for every kind of target. Pure arithmetic. */
#pragma once

#include "counters.h"
#include "units.h"

#define MIN_WINDOW_NS (20 * NS_PER_MS)

/* How a counter relates to the one that was read before. */
enum continuity {
	CONTINUES,
	RESTARTED, /* it began again from zero, and the total carries on */
	UNRELATED, /* it has a past that is not ours: only what it gains from here on counts */
	FRESH,     /* the total begins with it */
};

/* A sum that never falls. */
struct total {
	uint64_t last;
	double sum;
};

/* A counter that CONTINUES and falls all the same is taken to have restarted. */
void cl_total_advance(struct total *total, uint64_t counter, double unit,
		      enum continuity continuity);

static inline int64_t whole_total(double sum)
{
	return sum < 0x1p63 ? (int64_t)sum : INT64_MAX;
}

/* A new snapshot, and what its reader knows about it. */
struct snapshot {
	struct counters counters;
	int64_t unit_ns;
	uint32_t cpus;    /* how many can add to the counter; 0 if unknown */
	int interruption; /* CPULOAD_OK, or why no figure may reach back past this snapshot */
	enum continuity continuity;
};

/* The baseline of one target or row, and its last figure. All zeros is a new track. */
struct track {
	struct counters baseline;
	struct total cpu_ns;
	double cores; /* -1 if there has been no figure since the last discontinuity */
	double load;  /* -1 until cl_track_load() */
	int64_t window_ns;
	bool has_baseline;
	uint8_t status;
};

/* Returns the status. Unless that is CPULOAD_TOO_SOON, the snapshot is the new baseline. */
int cl_track_advance(struct track *track, const struct snapshot *snapshot);
/* The first call after a window fixes its load, so that a repeated figure is the same. */
double cl_track_load(struct track *track, double capacity);

/* For the machine or one CPU, where idle time is counted too. */
struct machine_track {
	struct track track;
	struct cpu_ticks baseline;
	double user;
	double system;
	double iowait;
	double steal;
};

/* Takes the busy counter and its unit from `ticks`, and sets the track's load. */
int cl_machine_track_advance(struct machine_track *machine, const struct cpu_ticks *ticks,
			     struct snapshot snapshot);

/* part / whole, clamped to 0..1. `whole` is above 0. */
static inline double share_of(double part, double whole)
{
	return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
}
