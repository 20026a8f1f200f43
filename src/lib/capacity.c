#include "capacity.h"

#include "affinity.h"
#include "log.h"

#include <errno.h>

static void lower(struct capacity *capacity, double cores, enum cpuload_limit limit,
		  const struct group *binding)
{
	if (cores > 0 && (capacity->cores <= 0 || cores < capacity->cores)) {
		capacity->cores = cores;
		capacity->limit = (uint8_t)limit;
		capacity->binding = binding;
	}
}

static int finish(struct round *round, struct capacity *capacity)
{
	if (capacity->cores <= 0)
		return cl_fail_below_root(&round->source, "/sys/devices/system/cpu/online",
					  CPULOAD_READ_FAILED, ENOENT);
	capacity->generation = round->limits->generation;
	LOG(CPULOAD_LOG_TRACE, "capacity: %" PRId64 " millicores, limit %d %s, %u CPUs online",
	    (int64_t)(capacity->cores * 1000), capacity->limit,
	    capacity->binding ? capacity->binding->path : "", round->limits->online_cpus);
	return CPULOAD_OK;
}

/* The quota goes first, so that it is named when another limit is equal to it. */
static void start_from_quota(struct group *own, struct capacity *capacity)
{
	capacity->own = own;
	if (own)
		capacity->status = own->status;
	if (own && own->binding)
		lower(capacity, own->binding->cores, CPULOAD_LIMIT_QUOTA, own->binding);
}

static int read_task_quota(struct round *round, struct task task, struct group *own,
			   struct capacity *capacity)
{
	const struct source *source = &round->source;
	struct membership *membership = &round->limits->membership;

	*capacity = (struct capacity){0};
	cl_membership_clear(membership);
	if (own) {
		start_from_quota(own, capacity);
		return CPULOAD_OK;
	}

	int status = cl_read_membership(source, task, membership);
	if (task.thread && cl_is_absent(source, status))
		status = cl_read_membership(source, (struct task){task.pid, 0}, membership);
	if (!source->root && task.pid && status == CPULOAD_DENIED)
		return status;
	if ((task.pid || task.thread) && cl_is_transient(source, status))
		return cl_exited_if_gone(source, status);

	status = cl_do_without_limit(round, status, &capacity->status);
	if (!status)
		status = cl_find_group(round, GROUP_QUOTA, &own);
	if (!status)
		start_from_quota(own, capacity);
	return status;
}

static int lower_to_cpuset(struct round *round, struct capacity *capacity,
			   const struct group **cpuset)
{
	uint32_t online = round->limits->online_cpus;
	struct group *group;
	int status = cl_find_group(round, GROUP_CPUSET, &group);

	*cpuset = NULL;
	if (status || !group || !group->binding)
		return status;
	lower(capacity, group->binding->cores, CPULOAD_LIMIT_CPUSET, group->binding);
	if (group->binding->cores < online)
		*cpuset = group->binding;
	return CPULOAD_OK;
}

/* Then the CPU count only bounds what is plausible, and the last one read is enough for that. */
static bool quota_surely_binds(const struct round *round, const struct capacity *capacity,
			       const struct affinity *affinity)
{
	return !round->interruption && cl_affinity_reaches(affinity, capacity->cores) &&
	       cl_mask_count(&affinity->mask) <= round->limits->online_cpus;
}

int cl_read_process_capacity(struct round *round, int32_t pid, struct group *known,
			     struct capacity *capacity)
{
	const struct group *cpuset;
	struct affinity affinity;
	int status = read_task_quota(round, (struct task){pid, 0}, known, capacity);

	/* A cgroup lists only live threads. */
	if (!status)
		status = cl_start_affinity(&affinity, round, pid,
					   known || round->limits->membership.is_of_live_task);
	if (!status && !quota_surely_binds(round, capacity, &affinity))
		status = cl_need_online_cpus(round);
	if (status)
		return status;
	lower(capacity, round->limits->online_cpus, CPULOAD_LIMIT_CPUS, NULL);

	/* The kernel keeps masks within the cpuset, so it matters only to one that falls short. */
	if (round->source.root || !cl_affinity_reaches(&affinity, capacity->cores))
		status = lower_to_cpuset(round, capacity, &cpuset);
	if (!status)
		status = cl_widen_affinity(&affinity, capacity->cores);
	if (status)
		return status;

	lower(capacity, cl_mask_count(&affinity.mask), CPULOAD_LIMIT_AFFINITY, NULL);
	return finish(round, capacity);
}

int cl_read_thread_capacity(struct round *round, struct task task, struct group *known,
			    struct capacity *capacity)
{
	int status = read_task_quota(round, task, known, capacity);
	if (status)
		return status;

	lower(capacity, 1, CPULOAD_LIMIT_ONE_CPU, NULL);
	return finish(round, capacity);
}

int cl_read_cgroup_capacity(struct round *round, struct capacity *capacity,
			    const struct group **cpuset)
{
	struct group *own;
	int status = cl_find_group(round, GROUP_QUOTA, &own);

	*capacity = (struct capacity){0};
	if (!status)
		status = cl_need_online_cpus(round);
	if (status)
		return status;

	start_from_quota(own, capacity);
	lower(capacity, round->limits->online_cpus, CPULOAD_LIMIT_CPUS, NULL);
	status = lower_to_cpuset(round, capacity, cpuset);
	return status ? status : finish(round, capacity);
}
