/* A process's cgroup while that is under a quota or cpuset, and otherwise the machine. */
#include "cgroup.h"
#include "system.h"

struct environment {
	struct cgroup cgroup;
	struct system system;
	bool is_cgroup;
	bool was_cgroup;
	bool has_last;
	double carried_seconds; /* what keeps the total level when the source changes */
	double cpu_seconds;
};

static int read_environment(void *state, struct round *round)
{
	struct environment *environment = state;
	int status = cl_cgroup_find(&environment->cgroup, round);

	environment->is_cgroup = !status && environment->cgroup.is_limited;
	if (environment->is_cgroup)
		return cl_cgroup_read_usage(&environment->cgroup, round);
	/* A kernel without cgroups has no such file. */
	if (status && !cl_is_absent(&round->source, status))
		return status;
	return cl_system_target.read(&environment->system, round);
}

static void commit_environment(void *state, const struct round *round, struct report *report)
{
	struct environment *environment = state;
	bool is_cgroup = environment->is_cgroup;
	bool switched = environment->has_last && is_cgroup != environment->was_cgroup;
	const struct target *source = is_cgroup ? &cl_cgroup_target : &cl_system_target;
	void *source_state = is_cgroup ? (void *)&environment->cgroup : &environment->system;
	struct round amended = *round;

	amended.interruption = interruption_of(round, switched ? CPULOAD_MOVED : CPULOAD_OK);
	source->commit(source_state, &amended, report);
	source->report_totals(source_state, report);
	if (is_current(&environment->cgroup.capacity, round->limits))
		report->reading.limit_status = environment->cgroup.capacity.status;

	double seconds = report->reading.cpu_seconds;
	if (switched)
		environment->carried_seconds = environment->cpu_seconds - seconds;
	if (seconds + environment->carried_seconds > environment->cpu_seconds)
		environment->cpu_seconds = seconds + environment->carried_seconds;
	environment->was_cgroup = is_cgroup;
	environment->has_last = true;
}

static void report_totals(void *state, struct report *report)
{
	const struct environment *environment = state;

	if (environment->has_last)
		report->reading.cpu_seconds = environment->cpu_seconds;
	cl_report_extra_totals(report, &environment->cgroup.extras);
}

const struct target cl_environment_target = {
	.name = "environment",
	.state_size = sizeof(struct environment),
	.read = read_environment,
	.commit = commit_environment,
	.report_totals = report_totals,
};
