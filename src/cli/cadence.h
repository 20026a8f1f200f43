/* When the next interval ends. */
#ifndef CLI_CADENCE_H
#define CLI_CADENCE_H

#include <stdint.h>
#include <time.h>

struct cadence {
	int64_t interval_ns;
	int64_t beat_ns; /* a whole number of intervals after the start, so that nothing drifts */
	int64_t due_ns;  /* the beat, or a little later */
};

int64_t now_ns(clockid_t clock);

/* Call these when a round of samples has been taken. */
void cadence_start(struct cadence *cadence, int64_t interval_ns);
void cadence_advance(struct cadence *cadence);
/* At most an interval and a half, wherever a restore has put the clock. */
int64_t cadence_remaining_ns(struct cadence *cadence);

#endif
