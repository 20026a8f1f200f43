/* What a watch's good windows add up to. */
#ifndef CLI_TALLY_H
#define CLI_TALLY_H

#include <cpuload.h>

/* From this load on, the limit is what holds a target back. */
#define NEARLY_FULL 0.9

/* Of one figure, weighted by the length of each window. */
struct average {
	double weighted_sum;
	int64_t total_ns;
	double peak;
};

struct tally {
	int64_t windows;
	int64_t full_windows;
	struct average cores;
	struct average load;
	struct average pressure;
	struct average steal;
	int64_t periods;
	int64_t throttled_periods;
	int64_t throttled_ns;
};

void tally_add(struct tally *tally, const struct cpuload_reading *reading);
/* These give -1 if no window had the figure. */
double average_mean(const struct average *average);
double average_peak(const struct average *average);

#endif
