/* Every thread of one process. */
#include "process.h"
#include "rows.h"

#include "kernel/clock.h"

struct threads {
	struct rows rows;
	struct process process;
	probe_reader read_other; /* chosen once for each kernel */
};

static int read_by_own_clock(const struct rows *rows, struct round *round, struct probe *probe)
{
	(void)rows;
	(void)round;
	return cl_own_thread_clock(probe->id, &probe->counters.busy) ? CPULOAD_OK : CPULOAD_EXITED;
}

static int read_by_schedstat(const struct rows *rows, struct round *round, struct probe *probe)
{
	struct task_schedule schedule = {0};
	int status = cl_read_task_schedule(&round->source, task_of(rows, probe->id), &schedule);

	probe->counters.busy = schedule.run_ns;
	return status;
}

/* Other processes' thread clocks cannot be read. schedstat is as fine, if the kernel keeps it. */
static int choose_reader(struct threads *threads, const struct round *round, probe_reader *read)
{
	*read = round->by_files ? cl_read_probe_by_files : read_by_own_clock;
	if (round->by_files || round->is_caller)
		return CPULOAD_OK;

	if (!threads->read_other || round->rebooted) {
		struct task_schedule own = {0};
		int status = cl_read_task_schedule(&round->source, (struct task){0, 0}, &own);

		if (status && !cl_is_absent(&round->source, status))
			return status;
		threads->read_other = own.runs ? read_by_schedstat : cl_read_probe_by_files;
	}
	*read = threads->read_other;
	return CPULOAD_OK;
}

static bool only_main_thread_survives(const struct rows *rows, int32_t main_thread)
{
	const struct probe *probes = rows->probes.items;

	for (uint32_t i = 0; i < rows->probes.count; i++)
		if (probes[i].id != main_thread && !probes[i].is_gone &&
		    probes[i].continuity != FRESH)
			return false;
	return true;
}

/* A thread that calls exec takes over the main thread's id and entry, but brings its own time. */
static void check_main_thread(struct threads *threads, const struct round *round)
{
	const struct watch *watch = &threads->process.watch;
	const struct task_stat *last = &watch->last.stat;
	const struct task_stat *now = &watch->now.stat;
	struct probe *probe = cl_array_find_id(&threads->rows.probes, sizeof(*probe),
					       watch->now.listed_pid, NULL);

	if (!probe)
		return;
	probe->is_gone |= thread_has_ended(now);

	bool may_have_moved = now->stack_address && last->stack_address
				      ? now->stack_address != last->stack_address
				      : !round->source.root && last->threads > 1;
	if (probe->continuity == CONTINUES && may_have_moved &&
	    only_main_thread_survives(&threads->rows, probe->id)) {
		probe->continuity = FRESH;
		probe->interruption = (uint8_t)interruption_of(round, CPULOAD_REPLACED);
	}
}

static int read_threads(void *state, struct round *round)
{
	struct threads *threads = state;
	struct process *process = &threads->process;
	probe_reader read = NULL;

	round->flags &= ~(uint32_t)CPULOAD_WITH_METRICS;
	threads->rows.of_threads = true;
	threads->rows.pid = round->pid;

	int status = cl_process_target.read(process, round);
	if (!status)
		status = choose_reader(threads, round, &read);
	if (status)
		return status;

	/* Only the caller knows that its threads were restored, and not replaced by others. */
	enum continuity owner = process->watch.now.snapshot.continuity;
	if (owner != CONTINUES && !(owner == RESTARTED && round->is_caller))
		owner = FRESH;
	status = cl_rows_read(&threads->rows, round, read, owner);

	if (!status && !round->is_caller) {
		/* After the rows, so that an exec among them shows. */
		process->watch.now.has_stat = false;
		status = cl_watch_need_stat(&process->watch, round);
		if (!status)
			check_main_thread(threads, round);
	}
	threads->rows.likely = process->capacity.own;
	if (!status && !(round->flags & CPULOAD_CORES_ONLY))
		status = cl_rows_read_capacities(&threads->rows, round);
	return status;
}

static void commit_threads(void *state, const struct round *round, struct report *report)
{
	struct threads *threads = state;

	cl_process_target.commit(&threads->process, round, report);
	cl_rows_commit(&threads->rows, round, 1);
}

static void report_totals(void *state, struct report *report)
{
	cl_process_target.report_totals(&((struct threads *)state)->process, report);
}

static void release(void *state)
{
	cl_rows_free(&((struct threads *)state)->rows);
}

const struct target cl_threads_target = {
	.name = "threads",
	.state_size = sizeof(struct threads),
	.read = read_threads,
	.commit = commit_threads,
	.report_totals = report_totals,
	.release = release,
	.row_count = cl_row_count,
	.report_row = cl_report_row,
	.read_row = cl_read_row,
	.commit_row = cl_commit_row,
};
