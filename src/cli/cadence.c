#include "cadence.h"

#include "number.h"

/* Below this the library says "too soon". */
#define SHORTEST_WINDOW_NS INT64_C(20000000)

int64_t now_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

void cadence_start(struct cadence *cadence, int64_t interval_ns)
{
	*cadence = (struct cadence){.interval_ns = interval_ns, .beat_ns = now_ns(CLOCK_MONOTONIC)};
	cadence_advance(cadence);
}

void cadence_advance(struct cadence *cadence)
{
	int64_t now = now_ns(CLOCK_MONOTONIC);
	int64_t interval = cadence->interval_ns;
	int64_t earliest = now + interval / 2;

	if (cadence->beat_ns > now)
		cadence->beat_ns = now;
	/* Beats that were missed, stopped or checkpointed, are skipped and not made up for. */
	cadence->beat_ns += ((earliest - cadence->beat_ns) / interval + 1) * interval;
	cadence->due_ns = cadence->beat_ns;
	/* One late sample must not make the next one too soon. */
	if (interval >= SHORTEST_WINDOW_NS && cadence->due_ns < now + SHORTEST_WINDOW_NS)
		cadence->due_ns = now + SHORTEST_WINDOW_NS;
}

int64_t cadence_remaining_ns(struct cadence *cadence)
{
	int64_t now = now_ns(CLOCK_MONOTONIC);

	/* Only a clock that fell leaves a deadline this far off. */
	if (cadence->due_ns - now > cadence->interval_ns * 3 / 2)
		cadence->due_ns = cadence->beat_ns = now + cadence->interval_ns;
	return cadence->due_ns > now ? cadence->due_ns - now : 0;
}
