#include "compare.h"

#include "bounds.h"
#include "hot.h"

#include <cpuload.h>

/* Counters and clocks are rounded to ticks, and are not read at one instant. */
enum { SLACK_TICKS_PER_CPU = 3, IDLE_SLIP_TICKS_PER_CPU = 2 };

HOT void cl_total_advance(struct total *total, uint64_t counter, double unit,
			  enum continuity continuity)
{
	if (continuity == FRESH)
		total->sum = 0;
	if (continuity == CONTINUES && counter >= total->last)
		total->sum += (double)(counter - total->last) * unit;
	else if (continuity != UNRELATED)
		total->sum += (double)counter * unit;
	total->last = counter;
}

/* Exact even where the counters themselves are too large for a double. */
static double change(uint64_t before, uint64_t after)
{
	return after >= before ? (double)(after - before) : -(double)(before - after);
}

static double elapsed_ns(const struct track *track, const struct snapshot *snapshot)
{
	int64_t before = track->baseline.wall_ns;
	int64_t after = snapshot->counters.wall_ns;

	return after < before ? -1 : (double)((uint64_t)after - (uint64_t)before);
}

static double cpus_of(const struct snapshot *snapshot)
{
	return snapshot->cpus ? snapshot->cpus : MAX_CPUS;
}

static bool is_too_much(double used_ns, double window_ns, double cpus)
{
	return used_ns > cpus * (2 * window_ns + SLACK_TICKS_PER_CPU * (double)NS_PER_TICK);
}

static bool is_too_little(double counted_ns, double window_ns, double cpus)
{
	return counted_ns < cpus * (window_ns / 4 - SLACK_TICKS_PER_CPU * (double)NS_PER_TICK);
}

static double used_ns(const struct track *track, const struct snapshot *snapshot)
{
	return change(track->baseline.busy, snapshot->counters.busy) * (double)snapshot->unit_ns;
}

static HOT int judge(const struct track *track, const struct snapshot *snapshot)
{
	if (snapshot->interruption)
		return snapshot->interruption;
	if (!track->has_baseline)
		return CPULOAD_NOT_YET;
	if (snapshot->counters.busy < track->cpu_ns.last)
		return CPULOAD_COUNTER_FELL;

	double window_ns = elapsed_ns(track, snapshot);
	if (window_ns < 0)
		return CPULOAD_CLOCK_FELL;
	if (window_ns < (double)MIN_WINDOW_NS)
		return CPULOAD_TOO_SOON;
	if (is_too_much(used_ns(track, snapshot), window_ns, cpus_of(snapshot)))
		return CPULOAD_IMPLAUSIBLE;
	return CPULOAD_OK;
}

static HOT int settle(struct track *track, const struct snapshot *snapshot, int status)
{
	enum continuity continuity = track->has_baseline ? snapshot->continuity : FRESH;
	double window_ns = elapsed_ns(track, snapshot);
	double used = used_ns(track, snapshot);

	/* A leap that cannot be true stays out of the total. Too soon, it may yet prove true. */
	bool leapt = (status == CPULOAD_IMPLAUSIBLE || status == CPULOAD_TOO_SOON) &&
		     is_too_much(used, window_ns, cpus_of(snapshot));
	if (!leapt || status != CPULOAD_TOO_SOON)
		cl_total_advance(&track->cpu_ns, snapshot->counters.busy, (double)snapshot->unit_ns,
				 leapt ? UNRELATED : continuity);

	track->status = (uint8_t)status;
	if (status == CPULOAD_TOO_SOON)
		return status;

	track->cores = status ? -1 : used / window_ns;
	track->load = -1;
	track->window_ns = status ? -1 : snapshot->counters.wall_ns - track->baseline.wall_ns;
	track->baseline = snapshot->counters;
	track->has_baseline = true;
	return status;
}

HOT int cl_track_advance(struct track *track, const struct snapshot *snapshot)
{
	return settle(track, snapshot, judge(track, snapshot));
}

HOT double cl_track_load(struct track *track, double capacity)
{
	if (track->load < 0 && track->cores >= 0 && capacity > 0)
		track->load = share_of(track->cores, capacity);
	return track->load;
}

/* Tickless kernels move time between idle and iowait, so only their sum is monotonic. */
static uint64_t waiting_ticks(const struct cpu_ticks *ticks)
{
	return ticks->idle + ticks->iowait;
}

struct tick_changes {
	double user;
	double system;
	double busy;
	double waiting;
	double iowait;
	double steal;
};

static double at_least_zero(double value)
{
	return value > 0 ? value : 0;
}

static int judge_idle_time(int status, const struct tick_changes *changes, double window_ns,
			   double cpus)
{
	if (status != CPULOAD_OK && status != CPULOAD_TOO_SOON)
		return status;
	if (changes->waiting < -IDLE_SLIP_TICKS_PER_CPU * cpus)
		return CPULOAD_COUNTER_FELL;
	if (status)
		return status;

	double counted_ns = (changes->busy + at_least_zero(changes->waiting)) * NS_PER_TICK;
	double stolen_ns = at_least_zero(changes->steal) * NS_PER_TICK;
	if (counted_ns <= 0 || is_too_much(counted_ns, window_ns, cpus) ||
	    is_too_little(counted_ns + stolen_ns, window_ns, cpus))
		return CPULOAD_IMPLAUSIBLE;
	return CPULOAD_OK;
}

static void share_out(struct machine_track *machine, const struct tick_changes *changes,
		      double cpus)
{
	double counted = changes->busy + at_least_zero(changes->waiting);

	machine->track.load = share_of(changes->busy, counted);
	if (changes->user >= 0 && changes->system >= 0 &&
	    changes->user + changes->system == changes->busy) {
		machine->user = share_of(changes->user, counted);
		machine->system = share_of(changes->system, counted);
	}
	if (changes->iowait >= 0)
		machine->iowait = share_of(changes->iowait, counted);
	if (changes->steal >= 0 &&
	    !is_too_much(changes->steal * NS_PER_TICK, (double)machine->track.window_ns, cpus))
		machine->steal = share_of(changes->steal, counted + changes->steal);
}

HOT int cl_machine_track_advance(struct machine_track *machine, const struct cpu_ticks *ticks,
				 struct snapshot snapshot)
{
	const struct cpu_ticks *before = &machine->baseline;
	struct track *track = &machine->track;

	snapshot.counters.busy = ticks->user + ticks->system;
	snapshot.unit_ns = NS_PER_TICK;
	/* These never restart within a boot: a fall is a glitch, and adds nothing. */
	if (snapshot.counters.busy < track->cpu_ns.last)
		snapshot.continuity = UNRELATED;

	struct tick_changes changes = {
		.user = change(before->user, ticks->user),
		.system = change(before->system, ticks->system),
		.busy = change(track->baseline.busy, snapshot.counters.busy),
		.waiting = change(waiting_ticks(before), waiting_ticks(ticks)),
		.iowait = change(before->iowait, ticks->iowait),
		.steal = change(before->steal, ticks->steal),
	};
	int status = judge_idle_time(judge(track, &snapshot), &changes,
				     elapsed_ns(track, &snapshot), cpus_of(&snapshot));

	if (settle(track, &snapshot, status) == CPULOAD_TOO_SOON)
		return status;
	machine->baseline = *ticks;
	machine->user = machine->system = machine->iowait = machine->steal = -1;
	if (!status)
		share_out(machine, &changes, cpus_of(&snapshot));
	return status;
}
