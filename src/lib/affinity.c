#include "affinity.h"

/* Thread 0 is the calling thread or, when reading by files, the main one. */
static int add_thread(struct affinity *affinity, int32_t thread)
{
	const struct round *round = affinity->round;
	struct cpu_mask mask;
	int status;

	if (round->by_files) {
		status = cl_read_affinity(&round->source, (struct task){affinity->pid, thread},
					  &mask);
		if (!status && round->limits->online_cpus)
			cl_mask_intersect(&mask, round->limits->online_mask.items);
	} else {
		status = cl_get_affinity(&round->source, thread, &mask);
	}
	if (!status)
		cl_mask_unite(&affinity->mask, &mask);
	return status;
}

/* A main thread that has ended keeps its mask, but will never run on it. */
static int add_main_thread(struct affinity *affinity, bool lives)
{
	const struct round *round = affinity->round;
	struct task_stat stat = {.pid = affinity->pid ? affinity->pid : round->now.self.pid};
	int status =
		lives && (affinity->pid || !round->source.root)
			? CPULOAD_OK
			: cl_read_task_stat(&round->source, (struct task){affinity->pid, 0}, &stat);

	affinity->skipped = stat.pid;
	if (!status && !thread_has_ended(&stat))
		status = add_thread(affinity, round->by_files ? 0 : stat.pid);
	return status == CPULOAD_EXITED ? status : cl_optional(&round->source, status);
}

int cl_start_affinity(struct affinity *affinity, struct round *round, int32_t pid,
		      bool main_thread_lives)
{
	affinity->round = round;
	affinity->pid = pid;
	affinity->skipped = 0;
	affinity->mask.length = 0;

	/* A status file also names CPUs that are offline. */
	int status = round->by_files ? cl_need_online_cpus(round) : CPULOAD_OK;
	if (status)
		return status;
	if (pid || round->by_files)
		return add_main_thread(affinity, main_thread_lives);
	return cl_optional(&round->source, add_thread(affinity, 0));
}

bool cl_affinity_reaches(const struct affinity *affinity, double cores)
{
	return cores > 0 && cl_mask_count(&affinity->mask) >= cores;
}

static int visit_thread(void *state, int32_t thread, uint64_t inode)
{
	struct affinity *affinity = state;
	const struct source *source = &affinity->round->source;
	int status = thread == affinity->skipped ? CPULOAD_OK : add_thread(affinity, thread);

	(void)inode;
	status = cl_optional(source, cl_exited_if_gone(source, status));
	return status                                            ? status
	       : cl_affinity_reaches(affinity, affinity->enough) ? VISIT_DONE
								 : VISIT_MORE;
}

int cl_widen_affinity(struct affinity *affinity, double cores)
{
	const struct source *source = &affinity->round->source;
	bool has_one = false;

	if (cl_affinity_reaches(affinity, cores))
		return CPULOAD_OK;

	int status = source->root ? CPULOAD_OK : cl_has_one_thread(source, affinity->pid, &has_one);
	if (status || has_one)
		return status;

	affinity->enough = cores;
	if (!affinity->skipped)
		status = add_main_thread(affinity, false);
	if (!status)
		status = cl_list_threads(source, affinity->pid, visit_thread, affinity);
	return source->root ? cl_optional(source, status) : status;
}
