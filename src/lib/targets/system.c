#include "system.h"

#include "log.h"

/* The kernel adds up every interrupt on every CPU for each read. */
#define READ_NS_PER_CPU (20 * NS_PER_US)

HOT int cl_system_read(struct system *system, struct round *round, cpu_visitor visit, void *state)
{
	const struct source *source = &round->source;
	const struct cpu_ticks *total = &system->now.total;
	struct pressure_counters *pressure = &system->extras.now.pressure;
	int status;

	cl_start_timing(round);
	do
		status = cl_read_proc_stat(source, &system->now, visit, state);
	while (!status && cl_was_held_up(round, system->now.cpus * READ_NS_PER_CPU));
	system->wall_ns = round->wall_ns;
	if (status)
		return status;

	/* Some sandboxes fill the file with zeros. */
	if (!(total->user | total->system | total->idle | total->iowait))
		return cl_fail_below_root(source, "/proc/stat", CPULOAD_UNSUPPORTED, 0);

	if (round->flags & CPULOAD_WITH_PRESSURE) {
		status = cl_optional(source, cl_read_pressure(source, NULL, pressure));
		/* The kernel prints it for the machine too, but always as zero. */
		pressure->has_full = false;
	}
	return status;
}

HOT struct snapshot cl_system_snapshot(const struct system *system, const struct round *round,
				       uint32_t cpus, bool cpus_changed)
{
	return (struct snapshot){
		.counters.wall_ns = system->wall_ns,
		.cpus = cpus,
		.interruption = interruption_of(round, cpus_changed ? CPULOAD_CPUS_CHANGED : 0),
		.continuity = round->rebooted ? UNRELATED : CONTINUES,
	};
}

static HOT int read_system(void *state, struct round *round)
{
	return cl_system_read(state, round, NULL, NULL);
}

static HOT void commit_system(void *state, const struct round *round, struct report *report)
{
	struct system *system = state;
	const struct cpu_ticks before = system->machine.baseline;
	const struct cpu_ticks *now = &system->now.total;
	int64_t before_ns = system->machine.track.baseline.wall_ns;
	uint32_t cpus = system->now.cpus ? system->now.cpus : 1;
	bool cpus_changed = system->machine.track.has_baseline &&
			    system->now.cpu_set_hash != system->last_cpu_set_hash;
	int status = cl_machine_track_advance(
		&system->machine, now, cl_system_snapshot(system, round, cpus, cpus_changed));

	LOG(status > CPULOAD_NOT_YET ? CPULOAD_LOG_DEBUG : CPULOAD_LOG_TRACE,
	    "system: busy %" PRIu64 " -> %" PRIu64 ", waiting %" PRIu64 " -> %" PRIu64
	    ", steal %" PRIu64 " -> %" PRIu64 " ticks, clock %" PRId64 " -> %" PRId64
	    " ns, %u CPUs",
	    before.user + before.system, now->user + now->system, before.idle + before.iowait,
	    now->idle + now->iowait, before.steal, now->steal, before_ns, system->wall_ns, cpus);
	system->last_cpu_set_hash = system->now.cpu_set_hash;
	cl_report_machine(report, &system->machine, cpus, round->flags);
	if (round->flags & EXTRA_FLAGS)
		cl_extras_commit(&system->extras, round, NULL, report);
}

static HOT void report_totals(void *state, struct report *report)
{
	cl_report_total(report, &((struct system *)state)->machine.track);
}

const struct target cl_system_target = {
	.name = "system",
	.state_size = sizeof(struct system),
	.read = read_system,
	.commit = commit_system,
	.report_totals = report_totals,
};
