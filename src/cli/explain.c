#include <inttypes.h>
#include <sched.h>
#include <string.h>

#include "number.h"
#include "summary.h"

static const char *plural(double count)
{
	return count == 1 ? "" : "s";
}

/* The main thread's mask, if that is the one that counts. Under a root it cannot be asked for. */
static void say_mask(struct text *line, const struct watch *watch)
{
	const char *separator = " (CPU ";
	cpu_set_t mask;

	if (watch->options->root || !watch_is_present(watch) || !watch->pid ||
	    sched_getaffinity(watch->pid, sizeof(mask), &mask) < 0 ||
	    CPU_COUNT(&mask) != (int)watch->limits.capacity)
		return;
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		int first = cpu;

		if (!CPU_ISSET(cpu, &mask))
			continue;
		while (cpu + 1 < CPU_SETSIZE && CPU_ISSET(cpu + 1, &mask))
			cpu++;
		text_printf(line, "%s%d", separator, first);
		if (cpu > first)
			text_printf(line, "-%d", cpu);
		separator = ",";
	}
	text_add_char(line, ')');
}

static void say_limit(struct text *line, const struct watch *watch)
{
	const struct cpuload_reading *limits = &watch->limits;
	const char *setter = text_string(&watch->limit_cgroup);
	const char *own = text_string(&watch->cgroup);

	text_add(line, "The limit of ");
	watch_add_title(line, watch);
	if (limits->limit == CPULOAD_LIMIT_UNKNOWN) {
		text_printf(line, " is unknown: %s.", cpuload_status_text(watch->reading.status));
		return;
	}
	text_printf(line, " is %g core%s, set by ", limits->capacity, plural(limits->capacity));
	if (limits->limit == CPULOAD_LIMIT_QUOTA || limits->limit == CPULOAD_LIMIT_CPUSET) {
		text_printf(line, "the %s of cgroup %s",
			    limits->limit == CPULOAD_LIMIT_QUOTA ? "CPU quota" : "cpuset", setter);
		if (*own && strcmp(own, setter) != 0)
			text_printf(line, " (its own cgroup is %s)", own);
	} else if (limits->limit == CPULOAD_LIMIT_AFFINITY) {
		text_add(line, "its CPU affinity mask");
		say_mask(line, watch);
	} else {
		text_add(line, "the number of online CPUs");
	}
	text_add_char(line, '.');
}

static void say_other_limits(struct text *line, const struct watch *watch)
{
	const struct cpuload_reading *limits = &watch->limits;

	if (limits->limit_status != CPULOAD_OK)
		text_printf(line,
			    "There may be a tighter one: its cgroup's limits are unknown (%s).",
			    cpuload_status_text(limits->limit_status));
	else if (limits->quota > 0 && limits->limit != CPULOAD_LIMIT_QUOTA)
		text_printf(line, "It also shares a cgroup quota of %g core%s.", limits->quota,
			    plural(limits->quota));
}

static void say_throttling(struct text *line, const struct watch *watch)
{
	const struct tally *tally = &watch->tally;

	if (!tally->windows || watch->limits.quota <= 0)
		return;
	if (tally->throttled_periods)
		text_printf(line,
			    "The group was throttled in %" PRId64 " of %" PRId64
			    " quota periods (%.0f%%), and held back for %.2f s in all.",
			    tally->throttled_periods, tally->periods,
			    100.0 * (double)tally->throttled_periods / (double)tally->periods,
			    (double)tally->throttled_ns / NS_PER_SECOND);
	else if (watch->limits.periods < 0)
		text_add(line, "How often the group was throttled could not be read.");
	else
		text_add(line, "The group was never throttled.");
}

static void say_usage(struct text *line, const struct watch *watch)
{
	const struct tally *tally = &watch->tally;
	double load = average_mean(&tally->load);

	if (load < 0) {
		text_add(line, "No window was good, so how often the limit bites is unknown.");
		return;
	}
	text_printf(line, "It used %.0f%% of the limit over %.1f s, and ", 100 * load,
		    (double)tally->load.total_ns / NS_PER_SECOND);
	if (tally->full_windows)
		text_printf(line, "was at %.0f%% or more in %" PRId64 " of %" PRId64 " window%s.",
			    100 * NEARLY_FULL, tally->full_windows, tally->windows,
			    plural((double)tally->windows));
	else
		text_printf(line, "stayed below %.0f%% in every window.", 100 * NEARLY_FULL);
}

static void say_contention(struct text *line, const struct watch *watch)
{
	double pressure = average_mean(&watch->tally.pressure);
	double steal = average_mean(&watch->tally.steal);

	if (pressure >= 0)
		text_printf(line, "Tasks waited for a CPU %.0f%% of the time. ", 100 * pressure);
	if (steal >= 0.005)
		text_printf(line, "The hypervisor took %.0f%% of the time. ", 100 * steal);
	if (line->length)
		text_truncate(line, line->length - 1);
}

void explanation_add(struct text *out, const struct screen *screen, const struct targets *targets)
{
	static void (*const sentences[])(struct text *, const struct watch *) = {
		say_limit, say_other_limits, say_throttling, say_usage, say_contention};
	struct text line = {0};

	for (size_t i = 0; i < targets->count; i++) {
		text_add_char(out, '\n');
		for (size_t j = 0; j < sizeof(sentences) / sizeof(*sentences); j++) {
			text_clear(&line);
			sentences[j](&line, &targets->watches[i]);
			screen_add_paragraph(out, screen, 0, text_string(&line));
		}
	}
	text_free(&line);
}
