/* Seeded properties of the comparison itself. */
#include "compare.h"

#include "support/suite.h"

#include <math.h>

/* Check's own assertions write to a file each time they pass. */
#define require(condition)                                                                         \
	do {                                                                                       \
		if (!(condition))                                                                  \
			ck_abort_msg("step %ld: %s", step, #condition);                            \
	} while (0)

static long step;

/* Mostly near `usual`, sometimes anywhere, and sometimes at the edge of the type. */
static uint64_t wander(uint64_t usual, uint64_t pace)
{
	static const uint64_t edges[] = {0, 1, 1ULL << 53, INT64_MAX, 1ULL << 63, UINT64_MAX};

	switch (random_below(24)) {
	case 0:
		return edges[random_below(LENGTH(edges))];
	case 1:
		return random_below(UINT64_MAX) >> random_below(64);
	case 2:
		return usual - random_below(5);
	case 3:
		return usual;
	default:
		return usual + random_below(pace);
	}
}

static void disturb(struct snapshot *snapshot)
{
	uint64_t wall_ns = wander((uint64_t)snapshot->counters.wall_ns, NS_PER_SECOND);

	snapshot->counters.wall_ns = (int64_t)(wall_ns & INT64_MAX);
	snapshot->cpus = (uint32_t)random_below(5);
	snapshot->interruption = random_below(30) ? CPULOAD_OK : CPULOAD_RESTORED;
	snapshot->continuity = snapshot->interruption ? random_below(UNRELATED + 1) : CONTINUES;
}

static void check_track(const struct track *track, int status, const struct track *before)
{
	require(status >= CPULOAD_OK && status < CPULOAD_CHECKPOINTING);
	require(track->load == -1 || (track->load >= 0 && track->load <= 1));
	require(isfinite(track->cpu_ns.sum) && track->cpu_ns.sum >= before->cpu_ns.sum);
	if (status == CPULOAD_OK)
		require(track->load >= 0 && track->cores >= 0 && isfinite(track->cores) &&
			track->window_ns >= MIN_WINDOW_NS);
	else if (status == CPULOAD_TOO_SOON)
		require(track->load == before->load && track->cores == before->cores &&
			track->baseline.wall_ns == before->baseline.wall_ns);
	else
		require(track->load == -1 && track->cores == -1);
}

TEST(any_sequence_gives_a_share_or_minus_one_and_a_total_that_never_falls)
{
	struct track track = {0};
	struct snapshot snapshot = {.unit_ns = NS_PER_TICK};

	for (long steps = scaled(300000, 100000000); step < steps; step++) {
		struct track before = step % 64 ? track : (track = (struct track){0});

		disturb(&snapshot);
		snapshot.counters.busy = wander(snapshot.counters.busy, 100);

		int status = cl_track_advance(&track, &snapshot);

		cl_track_load(&track, (double)(1 + random_below(800)) / 100);
		check_track(&track, status, &before);
		require(!snapshot.interruption || status == snapshot.interruption);
	}
}

TEST(any_sequence_of_machine_ticks_does_too)
{
	struct machine_track machine = {0};
	struct snapshot snapshot = {0};
	struct cpu_ticks ticks = {0};
	long good = 0;

	for (long steps = scaled(300000, 100000000); step < steps; step++) {
		if (step % 64 == 0)
			machine = (struct machine_track){0};

		struct track before = machine.track;

		disturb(&snapshot);
		ticks = (struct cpu_ticks){wander(ticks.user, 40), wander(ticks.system, 20),
					   wander(ticks.idle, 60), wander(ticks.iowait, 10),
					   wander(ticks.steal, 10)};

		int status = cl_machine_track_advance(&machine, &ticks, snapshot);
		double shares[] = {machine.user, machine.system, machine.iowait, machine.steal};

		check_track(&machine.track, status, &before);
		for (int i = 0; i < LENGTH(shares); i++)
			require(shares[i] == -1 || (shares[i] >= 0 && shares[i] <= 1));
		require(machine.user == -1 ||
			fabs(machine.user + machine.system - machine.track.load) < 1e-9);
		good += status == CPULOAD_OK;
	}
	ck_assert_int_gt(good, step / 10);
}

TEST(one_discontinuity_costs_exactly_one_window)
{
	struct track track = {0};
	struct snapshot snapshot = {.counters = {1000 * NS_PER_SECOND, 1}, .unit_ns = 1, .cpus = 4};
	struct counters *now = &snapshot.counters;

	cl_track_advance(&track, &snapshot);
	for (long steps = scaled(300000, 100000000); step < steps; step++) {
		int64_t window_ns = MIN_WINDOW_NS + (int64_t)random_below(NS_PER_SECOND);
		uint64_t used_ns = 1 + random_below(4 * (uint64_t)window_ns);
		int expected = CPULOAD_OK;

		snapshot.interruption = CPULOAD_OK;
		snapshot.continuity = CONTINUES;
		now->wall_ns += window_ns;
		now->busy += used_ns;
		switch (random_below(12)) {
		case 0:
			expected = snapshot.interruption = CPULOAD_RESTORED;
			snapshot.continuity = RESTARTED;
			now->busy = 1 + random_below(2 * now->busy % (1ULL << 50));
			break;
		case 1:
			expected = now->busy > used_ns + 1 ? CPULOAD_COUNTER_FELL : CPULOAD_OK;
			now->busy = expected ? 1 : now->busy;
			break;
		case 2:
			expected = CPULOAD_CLOCK_FELL;
			now->wall_ns -= window_ns + 1 + (int64_t)random_below(1000);
			break;
		case 3:
			expected = CPULOAD_IMPLAUSIBLE;
			now->busy += 8 * (uint64_t)window_ns + NS_PER_SECOND;
			break;
		default:
			break;
		}
		require(cl_track_advance(&track, &snapshot) == expected);
		require(expected ||
			fabs(track.cores - (double)used_ns / (double)window_ns) < 1e-12);
	}
}
