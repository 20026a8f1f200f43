#include "cgroup.h"

#include "kernel/scan.h"

/* If mountinfo itself could not be read, that is the better reason. */
static int fail_as_hidden(struct round *round, const char *cgroup)
{
	struct limits *limits = round->limits;

	limits->wants_mounts = true;
	if (!limits->mounts_status)
		return cl_fail(&round->source, cgroup, CPULOAD_CGROUP_HIDDEN);
	cl_fail(&round->source, text_of(&limits->failure.path), limits->mounts_status);
	round->source.failure->error_number = limits->failure.error_number;
	return limits->mounts_status;
}

/* Puts the name in each hierarchy that has such a group. */
static int find_by_name(struct cgroup *cgroup, struct round *round)
{
	struct limits *limits = round->limits;
	struct array *paths = limits->membership.paths;
	int absent = CPULOAD_OK;
	struct path name;
	unsigned named = cl_resolve_cgroup_name(&limits->mounts, round->cgroup, &name);

	if (name.length >= MAX_PATH_BYTES)
		return cl_fail(&round->source, round->cgroup, CPULOAD_TOO_LARGE);
	cl_membership_clear(&limits->membership);
	for (enum hierarchy hierarchy = 0; hierarchy < HIERARCHY_COUNT; hierarchy++) {
		struct place place;

		if (!cl_locate_cgroup(&limits->mounts, hierarchy, name.text, &place))
			continue;

		int status = cl_cgroup_exists(&round->source, &place);
		if (cl_is_absent(&round->source, status))
			absent = CPULOAD_EXITED;
		else if (status)
			return status;
		else if (!cl_text_set(&paths[hierarchy], name.text, name.length))
			return CPULOAD_NO_MEMORY;
	}

	cgroup->accounting = named == 1U << V2 ? V2 : hierarchy_of(&limits->membership, V1_CPUACCT);
	if (paths[cgroup->accounting].count) {
		cl_forget_failure(&round->source);
		return CPULOAD_OK;
	}
	if (cgroup->accounting == V2 && named != 1U << V2 &&
	    (paths[V1_CPU].count || paths[V1_CPUSET].count))
		return cl_fail(&round->source, name.text, CPULOAD_CGROUP_MISMATCH);
	return absent ? absent : fail_as_hidden(round, name.text);
}

/* cgroup v1 shows a zombie in the root, whose load is the machine's. */
static int refuse_zombie(const struct round *round)
{
	struct task_stat stat;
	int status = cl_read_task_stat(&round->source, (struct task){round->pid, 0}, &stat);

	if (status)
		return cl_optional(&round->source, status);
	return process_has_ended(&stat) ? CPULOAD_EXITED : CPULOAD_OK;
}

static int find_by_process(struct cgroup *cgroup, struct round *round)
{
	struct membership *membership = &round->limits->membership;
	int status = cl_read_membership(&round->source, (struct task){round->pid, 0}, membership);

	cgroup->accounting = hierarchy_of(membership, V1_CPUACCT);
	if (!round->pid)
		return status;
	return status ? cl_exited_if_gone(&round->source, status) : refuse_zombie(round);
}

int cl_cgroup_find(struct cgroup *cgroup, struct round *round)
{
	const struct group *cpuset = NULL;

	cl_limits_begin(round);
	if (is_current(&cgroup->capacity, round->limits))
		return CPULOAD_OK;

	int status = cl_need_mounts(round);
	if (!status)
		status = round->cgroup ? find_by_name(cgroup, round)
				       : find_by_process(cgroup, round);
	if (!status)
		status = cl_read_cgroup_capacity(round, &cgroup->capacity, &cpuset);
	if (status)
		return status;

	/* On v1 a process can be limited in one group, and be counted with strangers in another. */
	const char *counted = text_of(&round->limits->membership.paths[cgroup->accounting]);
	const struct group *limited = cgroup->capacity.own;
	cgroup->is_mismatched = (limited && !cl_is_within(counted, limited->path)) ||
				(cpuset && !cl_is_within(counted, cpuset->path));
	cgroup->is_limited = cpuset || tightest_quota(&cgroup->capacity);
	cgroup->path_hash = hash_text(hash_number(HASH_START, cgroup->accounting), counted);
	return CPULOAD_OK;
}

/* On a hybrid host the v2 tree has the pressure, if it has the same group. */
static int read_pressure(struct cgroup *cgroup, const struct round *round, const char *counted)
{
	const char *path = text_of(&round->limits->membership.paths[V2]);
	struct pressure_counters *pressure = &cgroup->extras.now.pressure;
	struct place place;

	*pressure = (struct pressure_counters){0};
	if (strcmp(path, counted) != 0 ||
	    !cl_locate_cgroup(&round->limits->mounts, V2, path, &place))
		return CPULOAD_OK;
	return cl_optional(&round->source, cl_read_pressure(&round->source, &place, pressure));
}

int cl_cgroup_read_usage(struct cgroup *cgroup, struct round *round)
{
	const struct source *source = &round->source;
	const char *counted = text_of(&round->limits->membership.paths[cgroup->accounting]);
	struct place place;
	int status;

	if (!*counted)
		return CPULOAD_UNSUPPORTED;
	if (cgroup->is_mismatched)
		return cl_fail(&round->source, counted, CPULOAD_CGROUP_MISMATCH);
	if (!cl_locate_cgroup(&round->limits->mounts, cgroup->accounting, counted, &place))
		return fail_as_hidden(round, counted);

	cl_start_timing(round);
	do
		status = cl_read_cgroup_usage(source, &place, &cgroup->now);
	while (!status && cl_was_held_up(round, 0));
	cgroup->wall_ns = round->wall_ns;
	if (status == CPULOAD_EXITED && !round->cgroup)
		round->limits->wants_mounts = true;

	if (!status && round->flags & CPULOAD_WITH_SPLIT) {
		status = cl_optional(source, cl_read_cgroup_split(source, &place, &cgroup->now));
		cgroup->extras.now.split = cgroup->now.split;
	}
	if (!status && round->flags & CPULOAD_WITH_PRESSURE)
		status = read_pressure(cgroup, round, counted);
	if (!status && round->flags & CPULOAD_WITH_THROTTLING)
		status = cl_read_throttling(&cgroup->extras, round, &cgroup->capacity);
	return status;
}

static int read_cgroup(void *state, struct round *round)
{
	struct cgroup *cgroup = state;
	int status = cl_cgroup_find(cgroup, round);

	if (!status)
		status = cl_cgroup_read_usage(cgroup, round);
	cgroup->was_absent |=
		status == CPULOAD_EXITED && round->cgroup && cl_is_absent(&round->source, status);
	return status;
}

static void commit_cgroup(void *state, const struct round *round, struct report *report)
{
	struct cgroup *cgroup = state;
	bool has_last = cgroup->track.has_baseline;
	bool moved = has_last && cgroup->path_hash != cgroup->last_path_hash;
	bool is_new =
		cgroup->was_absent || (has_last && cgroup->now.identity != cgroup->last_identity);
	struct snapshot snapshot = {
		.counters = {cgroup->wall_ns, cgroup->now.used},
		.unit_ns = cgroup->now.unit_ns,
		.cpus = round->limits->online_cpus,
		.interruption = interruption_of(round, moved    ? CPULOAD_MOVED
						       : is_new ? CPULOAD_REPLACED
								: CPULOAD_OK),
		.continuity = moved || round->rebooted ? UNRELATED
			      : is_new                 ? RESTARTED
						       : CONTINUES,
	};

	cl_log_snapshot("cgroup of", round->pid, &cgroup->track, &snapshot);
	cl_track_advance(&cgroup->track, &snapshot);
	cgroup->last_path_hash = cgroup->path_hash;
	cgroup->last_identity = cgroup->now.identity;
	cgroup->was_absent = false;

	cl_report_track(report, &cgroup->track, &cgroup->capacity);
	if (round->flags & EXTRA_FLAGS)
		cl_extras_commit(&cgroup->extras, round, &cgroup->capacity, report);
	report->cgroup_path = text_of(&round->limits->membership.paths[cgroup->accounting]);
}

static void report_totals(void *state, struct report *report)
{
	const struct cgroup *cgroup = state;

	cl_report_total(report, &cgroup->track);
	cl_report_extra_totals(report, &cgroup->extras);
}

const struct target cl_cgroup_target = {
	.name = "cgroup",
	.state_size = sizeof(struct cgroup),
	.read = read_cgroup,
	.commit = commit_cgroup,
	.report_totals = report_totals,
};
