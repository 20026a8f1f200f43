#include "capacity.h"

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

struct affinity {
	struct round *round;
	int32_t pid;
	double enough; /* more CPUs than this would not raise the capacity */
	struct cpu_mask mask;
};

static int add_affinity(struct affinity *affinity, int32_t thread)
{
	const struct round *round = affinity->round;
	int32_t main_thread = affinity->pid ? affinity->pid : round->now.self.pid;
	struct cpu_mask mask;
	int status;

	if (round->by_files) {
		status = cl_read_affinity(&round->source, (struct task){affinity->pid, thread},
					  &mask);
		if (!status && round->limits->online_cpus)
			cl_mask_intersect(&mask, round->limits->online_mask.items);
	} else {
		status = cl_get_affinity(&round->source, thread ? thread : main_thread, &mask);
	}
	if (!status)
		cl_mask_unite(&affinity->mask, &mask);
	return status;
}

static bool is_enough(const struct affinity *affinity)
{
	return affinity->enough > 0 && cl_mask_count(&affinity->mask) >= affinity->enough;
}

static int visit_thread(void *state, int32_t thread, uint64_t inode)
{
	struct affinity *affinity = state;
	const struct source *source = &affinity->round->source;
	int status = cl_optional(source, cl_exited_if_gone(source, add_affinity(affinity, thread)));

	(void)inode;
	return status ? status : is_enough(affinity) ? VISIT_DONE : VISIT_MORE;
}

/* A main thread is often pinned while the workers are free. */
static int add_other_threads(struct affinity *affinity)
{
	const struct source *source = &affinity->round->source;
	bool has_one = false;
	int status = source->root ? CPULOAD_OK : cl_has_one_thread(source, affinity->pid, &has_one);

	if (!status && !has_one)
		status = cl_list_threads(source, affinity->pid, visit_thread, affinity);
	return source->root ? cl_optional(source, status) : status;
}

int cl_read_process_capacity(struct round *round, int32_t pid, struct group *known,
			     struct capacity *capacity)
{
	const struct group *cpuset;
	struct affinity affinity;
	int status = read_task_quota(round, (struct task){pid, 0}, known, capacity);

	if (!status)
		status = cl_need_online_cpus(round);
	if (status)
		return status;
	lower(capacity, round->limits->online_cpus, CPULOAD_LIMIT_CPUS, NULL);

	affinity.round = round;
	affinity.pid = pid;
	affinity.enough = capacity->cores;
	affinity.mask.length = 0;
	status = add_affinity(&affinity, 0);
	if (status != CPULOAD_EXITED)
		status = cl_optional(&round->source, status);

	/* The kernel keeps masks within the cpuset, so it matters only to a mask that falls short.
	 */
	if (!status && (round->source.root || !is_enough(&affinity)))
		status = lower_to_cpuset(round, capacity, &cpuset);
	affinity.enough = capacity->cores;
	if (!status && !is_enough(&affinity))
		status = add_other_threads(&affinity);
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
