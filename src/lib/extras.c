#include "extras.h"

#include "kernel/scan.h"

int cl_read_throttling(struct extras *extras, struct round *round, const struct capacity *capacity)
{
	struct throttling_counters *now = &extras->now.throttling;
	const struct group *group = tightest_quota(capacity);
	struct place place;

	now->known = false;
	if (!group ||
	    !cl_locate_cgroup(&round->limits->mounts, group->hierarchy, group->path, &place))
		return CPULOAD_OK;

	now->group = hash_text(round->now.boot_id, group->path);
	return cl_optional(&round->source, cl_read_cgroup_throttling(&round->source, &place, now));
}

static void report_split(struct cpuload_reading *reading, const struct split_counters *start,
			 const struct split_counters *end)
{
	if (!start->known || !end->known || end->user < start->user || end->system < start->system)
		return;

	double user = (double)(end->user - start->user);
	double both = user + (double)(end->system - start->system);
	/* Less than a tick of work cannot be split, unless it is none. */
	if (both > 0 || reading->load == 0) {
		reading->user = both > 0 ? reading->load * share_of(user, both) : 0;
		reading->system = reading->load - reading->user;
	}
}

static enum continuity continuity_of(const struct throttling_counters *start,
				     const struct throttling_counters *end)
{
	if (!start->known || start->group != end->group)
		return UNRELATED;
	return start->identity == end->identity ? CONTINUES : RESTARTED;
}

static void report_throttling(struct cpuload_reading *reading,
			      const struct throttling_counters *start,
			      const struct throttling_counters *end)
{
	if (!end->known || continuity_of(start, end) != CONTINUES ||
	    end->periods < start->periods || end->throttled_periods < start->throttled_periods ||
	    end->throttled_ns < start->throttled_ns)
		return;

	reading->periods = (int64_t)((end->periods - start->periods) & INT64_MAX);
	reading->throttled_periods =
		(int64_t)((end->throttled_periods - start->throttled_periods) & INT64_MAX);
	reading->throttled_ns = (int64_t)((end->throttled_ns - start->throttled_ns) & INT64_MAX);
	reading->throttled = reading->periods ? share_of((double)reading->throttled_periods,
							 (double)reading->periods)
					      : 0;
}

static double stalled_share(uint64_t start_us, uint64_t end_us, int64_t window_ns)
{
	double stalled_ns = (double)(end_us - start_us) * NS_PER_US;

	if (end_us < start_us || stalled_ns > 2 * (double)window_ns)
		return -1;
	return share_of(stalled_ns, (double)window_ns);
}

static void report_pressure(struct cpuload_reading *reading, const struct pressure_counters *start,
			    const struct pressure_counters *end)
{
	if (start->has_some && end->has_some)
		reading->pressure_some =
			stalled_share(start->some_us, end->some_us, reading->window_ns);
	if (start->has_full && end->has_full)
		reading->pressure_full =
			stalled_share(start->full_us, end->full_us, reading->window_ns);
}

static void advance(struct extras *extras, int status)
{
	const struct throttling_counters *throttling = &extras->now.throttling;

	if (throttling->known) {
		cl_total_advance(&extras->throttled_ns, throttling->throttled_ns, 1,
				 extras->has_throttled_total
					 ? continuity_of(&extras->baseline.throttling, throttling)
					 : FRESH);
		extras->has_throttled_total = true;
	}
	extras->start = status ? (struct extra_counters){0} : extras->baseline;
	extras->baseline = extras->now;
}

void cl_extras_commit(struct extras *extras, const struct round *round,
		      const struct capacity *capacity, struct report *report)
{
	struct cpuload_reading *reading = &report->reading;

	if (reading->status != CPULOAD_TOO_SOON)
		advance(extras, reading->status);

	report_split(reading, &extras->start.split, &extras->baseline.split);
	report_throttling(reading, &extras->start.throttling, &extras->baseline.throttling);
	report_pressure(reading, &extras->start.pressure, &extras->baseline.pressure);
	if (round->flags & CPULOAD_WITH_THROTTLING && capacity && tightest_quota(capacity))
		reading->quota = tightest_quota(capacity)->cores;
}

HOT void cl_report_extra_totals(struct report *report, const struct extras *extras)
{
	if (extras->has_throttled_total)
		report->reading.throttled_seconds = extras->throttled_ns.sum / NS_PER_SECOND;
}
