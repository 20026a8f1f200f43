#include "watch.h"

#include "kernel/clock.h"
#include "log.h"

#include <errno.h>

static HOT bool read_clock(struct round *round, struct counters *counters)
{
	bool exists;

	cl_start_timing(round);
	do
		exists = cl_process_clock(round->pid, &counters->busy);
	while (exists && cl_was_held_up(round, 0));
	counters->wall_ns = round->wall_ns;
	return exists;
}

static int fail_at_process(const struct round *round, int status)
{
	return cl_fail_at_process(&round->source, round->pid, status, 0);
}

int cl_watch_need_stat(struct watch *watch, const struct round *round)
{
	struct sighting *now = &watch->now;

	if (now->has_stat)
		return CPULOAD_OK;

	int status = cl_read_task_stat(&round->source, (struct task){round->pid, 0}, &now->stat);
	if (status)
		return status;
	if (process_has_ended(&now->stat))
		return fail_at_process(round, CPULOAD_EXITED);
	now->has_stat = true;
	now->start_ns = start_ns_of(round, &now->stat);
	return CPULOAD_OK;
}

/* /proc/TID works too, but sums the whole process. */
static int refuse_thread(const struct round *round)
{
	struct task_ids ids;
	int status = cl_exited_if_gone(&round->source,
				       cl_read_task_ids(&round->source, round->pid, &ids));

	if (!status && round->pid && ids.process && ids.process != round->pid)
		return fail_at_process(round, CPULOAD_NOT_A_PROCESS);
	return cl_optional(&round->source, status);
}

static bool has_same_start(const struct watch *watch, const struct round *round)
{
	return watch->has_last && watch->last.pid == round->pid && !round->rebooted &&
	       is_same_start(watch->last.start_ns, watch->now.start_ns);
}

static COLD int read_by_files(struct watch *watch, struct round *round, bool *is_same)
{
	struct sighting *now = &watch->now;
	int status;

	cl_start_timing(round);
	do {
		now->has_stat = false;
		status = cl_watch_need_stat(watch, round);
	} while (!status && cl_was_held_up(round, 0));
	if (status)
		return status;

	now->listed_pid = round->pid ? round->pid : now->stat.pid;
	now->snapshot.counters =
		(struct counters){round->wall_ns, now->stat.user_ticks + now->stat.system_ticks};
	now->snapshot.unit_ns = NS_PER_TICK;
	*is_same = has_same_start(watch, round);
	return *is_same ? CPULOAD_OK : refuse_thread(round);
}

/*
 * A zombie keeps its entry and a frozen clock. Ending takes CPU time, so one look at the state
 * serves for as long as the clock then stands still, if the clock is fine enough to show it.
 */
static int check_idle_process(struct watch *watch, const struct round *round)
{
	uint64_t cpu_ns = watch->now.snapshot.counters.busy;

	if (cpu_ns != watch->last.snapshot.counters.busy)
		return CPULOAD_OK;
	watch->now.is_idle_and_alive = cpu_ns % NS_PER_MS != 0;
	return watch->last.is_idle_and_alive ? CPULOAD_OK : cl_watch_need_stat(watch, round);
}

/* Reads the clock and the entry, and describes the process anew until the entry holds still. */
static int read_by_clock(struct watch *watch, struct round *round, bool *is_same)
{
	struct sighting *now = &watch->now;
	bool is_described = watch->has_last && watch->last.pid == round->pid && !round->restored;
	struct proc_entry expected = watch->last.entry;
	uint64_t unused;

	now->start_ns = watch->last.start_ns;
	for (int attempt = 0; attempt < MAX_IDENTITY_ATTEMPTS; attempt++) {
		bool has_clock = read_clock(round, &now->snapshot.counters);
		int status = cl_read_proc_entry(&round->source, round->pid, &now->entry);

		/* hidepid=2 hides the entry of a live process, but not its clock. */
		if (cl_is_absent(&round->source, status) && has_clock &&
		    cl_process_clock(round->pid, &unused))
			return CPULOAD_DENIED;
		if (status)
			return status;

		if (has_clock && is_described && is_same_entry(&expected, &now->entry)) {
			*is_same = !attempt || (has_same_start(watch, round) &&
						cl_was_there_before(round, now->start_ns));
			return attempt ? CPULOAD_OK : check_idle_process(watch, round);
		}

		expected = now->entry;
		is_described = true;
		now->has_stat = false;
		status = refuse_thread(round);
		if (!status)
			status = cl_watch_need_stat(watch, round);
		if (status)
			return status;
	}
	return cl_fail_at_process(&round->source, round->pid, CPULOAD_READ_FAILED, EAGAIN);
}

static int judge_identity(struct watch *watch, const struct round *round, bool is_same)
{
	struct snapshot *snapshot = &watch->now.snapshot;
	bool was_caller = !watch->last.pid;

	if (is_same) {
		const struct snapshot *last = &watch->last.snapshot;

		if (snapshot->unit_ns != last->unit_ns) {
			snapshot->continuity = UNRELATED;
		} else if (snapshot->counters.busy < last->counters.busy) {
			/* A start time alone can miss a restart. An entry in /proc cannot. */
			snapshot->continuity = snapshot->unit_ns == 1 ? UNRELATED : RESTARTED;
			snapshot->interruption = interruption_of(round, CPULOAD_COUNTER_FELL);
		}
		return CPULOAD_OK;
	}
	if (!watch->has_last || (was_caller && round->forked)) {
		snapshot->continuity = FRESH;
		snapshot->interruption =
			interruption_of(round, watch->was_absent ? CPULOAD_REPLACED : CPULOAD_OK);
		return CPULOAD_OK;
	}

	LOG(CPULOAD_LOG_DEBUG,
	    "process %d: not the same: inode %" PRIu64 " -> %" PRIu64 ", start %" PRId64
	    " -> %" PRId64 " ns",
	    watch->now.listed_pid, watch->last.entry.inode, watch->now.entry.inode,
	    watch->last.start_ns, watch->now.start_ns);
	if (!was_caller && !(round->flags & CPULOAD_FOLLOW))
		return fail_at_process(round, CPULOAD_REPLACED);
	snapshot->continuity = RESTARTED;
	snapshot->interruption = interruption_of(round, CPULOAD_REPLACED);
	return CPULOAD_OK;
}

HOT int cl_watch_read(struct watch *watch, struct round *round)
{
	struct sighting *now = &watch->now;
	bool is_same = false;
	int status;

	now->snapshot = (struct snapshot){.unit_ns = 1, .interruption = round->interruption};
	now->pid = now->listed_pid = round->pid;
	now->has_stat = now->is_idle_and_alive = false;

	if (round->is_caller) {
		now->listed_pid = round->now.self.pid;
		is_same = watch->has_last && !round->forked && !round->restored;
		status = read_clock(round, &now->snapshot.counters) ? CPULOAD_OK
								    : CPULOAD_UNSUPPORTED;
	} else if (round->by_files) {
		status = read_by_files(watch, round, &is_same);
	} else {
		status = read_by_clock(watch, round, &is_same);
	}

	watch->was_absent |= status == CPULOAD_EXITED;
	return status ? status : judge_identity(watch, round, is_same);
}

HOT void cl_watch_commit(struct watch *watch)
{
	watch->last = watch->now;
	watch->has_last = true;
	watch->was_absent = false;
}
