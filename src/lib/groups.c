#include "groups.h"

#include "kernel/sys.h"
#include "log.h"
#include "recent.h"

#include <stdlib.h>
#include <string.h>

/* Under the promised second, so that a caller at 1 Hz reads limits anew despite jitter. */
#define GENERATION_NS (900 * NS_PER_MS)

static void drop_unused_groups(struct limits *limits)
{
	struct group **groups = limits->groups.items;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < limits->groups.count; i++) {
		if (groups[i]->generation == limits->generation)
			groups[kept++] = groups[i];
		else
			free(groups[i]);
	}
	limits->groups.count = kept;
}

HOT void cl_limits_begin(struct round *round)
{
	struct limits *limits = round->limits;
	bool reads_anew = round->source.root || round->interruption;

	if (limits->is_valid && !reads_anew && round->wall_ns < limits->expiry_ns)
		return;

	drop_unused_groups(limits);
	limits->generation++;
	limits->expiry_ns = (int64_t)((uint64_t)round->wall_ns + GENERATION_NS);
	limits->is_valid = true;
	/* mountinfo can have 10,000 lines, and cgroups stay mounted where they are. */
	if (reads_anew || limits->wants_mounts)
		limits->has_mounts = limits->wants_mounts = false;
}

void cl_limits_expire(struct limits *limits, bool mounts_too)
{
	limits->is_valid = false;
	limits->wants_mounts |= mounts_too;
}

void cl_limits_free(struct limits *limits)
{
	limits->generation++;
	drop_unused_groups(limits);
	cl_array_free(&limits->groups);
	cl_array_free(&limits->online_mask);
	cl_array_free(&limits->failure.path);
	cl_mounts_free(&limits->mounts);
	cl_membership_free(&limits->membership);
}

int cl_do_without_limit(struct round *round, int status, uint8_t *lasting)
{
	const struct failure *failure = round->source.failure;
	struct failure *kept = &round->limits->failure;

	if (!status || cl_is_transient(&round->source, status))
		return status;

	LOG(CPULOAD_LOG_DEBUG, "limits: %s: %s (errno %d)", cpuload_status_name(status),
	    text_of(&failure->path), failure->error_number);
	*lasting = (uint8_t)status;
	kept->error_number = failure->error_number;
	if (!cl_text_set(&kept->path, text_of(&failure->path), failure->path.count))
		return CPULOAD_NO_MEMORY;
	cl_forget_failure(&round->source);
	return CPULOAD_OK;
}

static int read_online_cpus(struct round *round)
{
	struct limits *limits = round->limits;
	struct cpu_mask mask;
	int status = cl_read_online_cpus(&round->source, &mask);
	if (status)
		return status;

	if (round->by_files) {
		if (!cl_array_reserve(&limits->online_mask, sizeof(mask), 1))
			return CPULOAD_NO_MEMORY;
		*(struct cpu_mask *)limits->online_mask.items = mask;
	}
	limits->online_cpus = cl_mask_count(&mask);
	cl_share_online_cpus(round, limits->online_cpus);
	return CPULOAD_OK;
}

int cl_need_online_cpus(struct round *round)
{
	struct limits *limits = round->limits;

	if (limits->online_generation == limits->generation)
		return CPULOAD_OK;

	int status = cl_recall_online_cpus(round, &limits->online_cpus) ? CPULOAD_OK
									: read_online_cpus(round);
	if (!status)
		limits->online_generation = limits->generation;
	return status;
}

int cl_need_mounts(struct round *round)
{
	struct limits *limits = round->limits;
	uint8_t lasting = CPULOAD_OK;
	int status = CPULOAD_OK;

	if (limits->has_mounts)
		return CPULOAD_OK;

	if (!cl_recall_mounts(round, &limits->mounts)) {
		status = cl_read_mounts(&round->source, &limits->mounts);
		if (!status)
			cl_share_mounts(round, &limits->mounts);
	}
	status = cl_do_without_limit(round, status, &lasting);
	limits->mounts_status = lasting;
	limits->has_mounts = !status;
	return status;
}

static int order_of(const struct group *group, enum group_limit limit, const struct place *place)
{
	if (group->limit != limit)
		return group->limit - (int)limit;
	if (group->hierarchy != place->hierarchy)
		return group->hierarchy - (int)place->hierarchy;
	if (group->length != place->length)
		return group->length - (int)place->length;
	return memcmp(group->path, place->path, place->length);
}

/* NULL when out of memory. */
static struct group *group_at(struct limits *limits, enum group_limit limit,
			      const struct place *place)
{
	struct group **groups = limits->groups.items;
	uint32_t low = 0;

	for (uint32_t high = limits->groups.count; low < high;) {
		uint32_t middle = low + (high - low) / 2;
		int order = order_of(groups[middle], limit, place);

		if (!order)
			return groups[middle];
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}

	size_t shown = place->length ? place->length : 1;
	struct group *group = cl_sys_realloc(NULL, sizeof(*group) + shown + 1);
	if (!group || !cl_array_push(&limits->groups, sizeof(struct group *))) {
		free(group);
		return NULL;
	}
	*group = (struct group){.length = (uint16_t)place->length,
				.limit = (uint8_t)limit,
				.hierarchy = (uint8_t)place->hierarchy};
	memcpy(group->path, place->path, shown);
	group->path[shown] = '\0';

	groups = limits->groups.items;
	memmove(groups + low + 1, groups + low,
		(limits->groups.count - 1 - low) * sizeof(struct group *));
	groups[low] = group;
	return group;
}

static int mark_hidden(struct round *round, struct group *group)
{
	round->limits->wants_mounts = true;
	if (round->limits->mounts_status) {
		group->status = (uint8_t)round->limits->mounts_status;
		return CPULOAD_OK;
	}
	return cl_do_without_limit(
		round, cl_fail(&round->source, group->path, CPULOAD_CGROUP_HIDDEN), &group->status);
}

/* `parent` is NULL at the top of what is visible. */
static int read_group(struct round *round, const struct place *place, const struct group *parent,
		      struct group *group, bool is_leaf)
{
	const struct source *source = &round->source;
	const struct group *above = parent ? parent->binding : NULL;
	bool is_quota = group->limit == GROUP_QUOTA;
	int status = is_quota ? cl_read_cgroup_quota(source, place, &group->cores)
			      : cl_read_cgroup_cpuset(source, place, &group->cores);

	group->status = parent ? parent->status : CPULOAD_OK;
	/* On v2 the file is there only if the controller is on for this group. */
	if (cl_is_absent(source, status)) {
		status = is_leaf && is_quota ? cl_cgroup_exists(source, place) : CPULOAD_OK;
		if (cl_is_absent(source, status))
			status = mark_hidden(round, group);
		else if (!status)
			cl_forget_failure(source);
	}
	status = cl_do_without_limit(round, status, &group->status);
	if (status)
		return status;

	/* A cpuset that only repeats its parent's is not the one to change; an equal quota is. */
	bool binds = group->cores > 0 && (!above || group->cores < above->cores ||
					  (is_quota && group->cores == above->cores));
	group->binding = binds ? group : above;
	group->generation = round->limits->generation;
	return CPULOAD_OK;
}

static size_t depth_of(const struct place *place)
{
	size_t depth = 0;

	for (size_t i = 0; i < place->length; i++)
		depth += place->path[i] == '/';
	return depth;
}

static int read_from_top(struct round *round, const struct place *leaf, struct group *wanted)
{
	const struct group *parent = NULL;
	struct place place = *leaf;

	/* A v1 cpuset's own file is always there, and already has its ancestors' limits in it. */
	place.length = leaf->hierarchy == V1_CPUSET ? leaf->length : leaf->hidden;
	for (;;) {
		struct group *group = group_at(round->limits, wanted->limit, &place);
		if (!group)
			return CPULOAD_NO_MEMORY;

		int status = group->generation == round->limits->generation
				     ? CPULOAD_OK
				     : read_group(round, &place, parent, group, group == wanted);
		if (status || group == wanted)
			return status;
		parent = group;
		place.length = (size_t)(strchrnul(leaf->path + place.length + 1, '/') - leaf->path);
	}
}

int cl_find_group(struct round *round, enum group_limit limit, struct group **found)
{
	struct limits *limits = round->limits;
	enum hierarchy hierarchy =
		hierarchy_of(&limits->membership, limit == GROUP_QUOTA ? V1_CPU : V1_CPUSET);
	const char *path = text_of(&limits->membership.paths[hierarchy]);
	struct place place;

	*found = NULL;
	int status = *path ? cl_need_mounts(round) : CPULOAD_OK;
	if (status || !*path)
		return status;

	bool is_shown = cl_locate_cgroup(&limits->mounts, hierarchy, path, &place);
	struct group *group = group_at(limits, limit, &place);
	if (!group)
		return CPULOAD_NO_MEMORY;
	*found = group;
	if (group->generation == limits->generation)
		return CPULOAD_OK;
	if (is_shown && depth_of(&place) <= MAX_CGROUP_DEPTH)
		return read_from_top(round, &place, group);

	group->binding = NULL;
	group->status = CPULOAD_TOO_LARGE;
	/* Nothing is lost with a cpuset that is not shown: it is in the affinity. */
	if (!is_shown && limit == GROUP_QUOTA)
		status = mark_hidden(round, group);
	if (!status)
		group->generation = limits->generation;
	return status;
}
