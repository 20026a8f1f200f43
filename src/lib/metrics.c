#include "metrics.h"

#include "kernel/clock.h"
#include "kernel/sys.h"
#include "kernel/task_resources.h"

#include <stdlib.h>
#include <unistd.h>

enum counter {
	/* /proc has these only for single threads, and forgets them when a thread ends. */
	VOLUNTARY_SWITCHES,
	INVOLUNTARY_SWITCHES,
	RUN_QUEUE_WAIT,
	PER_THREAD_COUNT,

	MINOR_FAULTS = PER_THREAD_COUNT,
	MAJOR_FAULTS,
	READ_BYTES,
	WRITTEN_BYTES,
	STORAGE_READ_BYTES,
	STORAGE_WRITTEN_BYTES,
	COUNTER_COUNT
};

struct thread_counters {
	int32_t id;
	bool is_gone;
	int64_t values[PER_THREAD_COUNT]; /* -1 if unread */
};

struct metrics {
	struct total totals[COUNTER_COUNT];
	bool has_total[COUNTER_COUNT];
	struct array last_threads;

	/* Read, and not yet committed. */
	int64_t counters[COUNTER_COUNT]; /* of the whole task; -1 if unread */
	struct array threads;
	int64_t resident_bytes;
	int64_t virtual_bytes;
	int64_t thread_count;
	int64_t open_descriptors;
	int64_t descriptor_limit;
};

static int add_thread(void *state, int32_t id, uint64_t inode)
{
	struct thread_counters *thread = cl_array_push(state, sizeof(*thread));

	(void)inode;
	if (!thread)
		return CPULOAD_NO_MEMORY;
	*thread = (struct thread_counters){.id = id, .values = {-1, -1, -1}};
	return VISIT_MORE;
}

/* A listing can skip a thread when another ends, and its whole past would then count twice. */
static int add_unlisted_threads(struct metrics *metrics)
{
	const struct thread_counters *last = metrics->last_threads.items;
	uint32_t listed = metrics->threads.count;
	uint32_t hint = 0;
	int status = CPULOAD_OK;

	cl_array_sort_by_id(&metrics->threads, sizeof(*last));
	for (uint32_t i = 0; i < metrics->last_threads.count && !status; i++) {
		struct array sorted = {.items = metrics->threads.items, .count = listed};

		if (!last[i].is_gone &&
		    !cl_array_find_id(&sorted, sizeof(*last), last[i].id, &hint))
			status = add_thread(&metrics->threads, last[i].id, 0);
	}
	cl_array_sort_by_id(&metrics->threads, sizeof(*last));
	return status;
}

static int list_threads(struct metrics *metrics, const struct source *source, struct task task,
			const struct task_stat *stat)
{
	metrics->threads.count = 0;
	if (task.thread)
		return add_thread(&metrics->threads, task.thread, 0);

	int status = cl_list_threads(source, task.pid, add_thread, &metrics->threads);
	/* A recording of a single thread needs no task folder. */
	if (status == CPULOAD_EXITED && source->root && stat->threads <= 1)
		status = add_thread(&metrics->threads, 0, 0);
	status = cl_optional(source, status);
	return status ? status : add_unlisted_threads(metrics);
}

/* A main thread that has ended shows no memory or descriptors, so *holder is one that does. */
static int read_status(struct metrics *metrics, const struct source *source, struct task *holder,
		       struct thread_counters *thread)
{
	struct task task = {holder->pid, thread->id};
	struct task_status about;
	int status = cl_read_task_status(source, task, &about);

	thread->values[VOLUNTARY_SWITCHES] = about.voluntary_switches;
	thread->values[INVOLUNTARY_SWITCHES] = about.involuntary_switches;
	if (about.resident_bytes >= 0 && metrics->resident_bytes < 0) {
		metrics->resident_bytes = about.resident_bytes;
		metrics->virtual_bytes = about.virtual_bytes;
		*holder = task;
	}
	return status;
}

static int read_thread(struct metrics *metrics, const struct source *source, struct task *holder,
		       struct thread_counters *thread, bool has_switches)
{
	struct task_schedule schedule = {0};
	int status = has_switches && metrics->resident_bytes >= 0
			     ? CPULOAD_OK
			     : read_status(metrics, source, holder, thread);

	thread->is_gone = status == CPULOAD_EXITED;
	status = cl_optional(source, status);
	if (!status)
		status = cl_read_task_schedule(source, (struct task){holder->pid, thread->id},
					       &schedule);
	thread->is_gone |= has_switches && status == CPULOAD_EXITED;
	if (!status && schedule.runs)
		thread->values[RUN_QUEUE_WAIT] = (int64_t)(schedule.wait_ns & INT64_MAX);
	return cl_optional(source, status);
}

static int read_descriptors(struct metrics *metrics, const struct round *round, struct task task)
{
	const struct source *source = &round->source;
	bool is_caller = !source->root && (task.pid ? task.pid == round->now.self.pid : true);
	int status = cl_optional(
		source, cl_count_descriptors(source, task, is_caller, &metrics->open_descriptors));

	if (!status)
		status = cl_read_descriptor_limit(source, task, &metrics->descriptor_limit);
	return cl_optional(source, status);
}

static void take_counters(struct metrics *metrics, const struct task_stat *stat,
			  const struct task_io *io, bool is_caller)
{
	int64_t *counters = metrics->counters;

	counters[VOLUNTARY_SWITCHES] = counters[INVOLUNTARY_SWITCHES] = -1;
	if (is_caller) {
		struct own_usage usage = cl_own_usage();

		counters[VOLUNTARY_SWITCHES] = (int64_t)usage.voluntary_switches;
		counters[INVOLUNTARY_SWITCHES] = (int64_t)usage.involuntary_switches;
	}
	counters[RUN_QUEUE_WAIT] = -1;
	counters[MINOR_FAULTS] = (int64_t)stat->minor_faults;
	counters[MAJOR_FAULTS] = (int64_t)stat->major_faults;
	counters[READ_BYTES] = io->read_bytes;
	counters[WRITTEN_BYTES] = io->written_bytes;
	counters[STORAGE_READ_BYTES] = io->storage_read_bytes;
	counters[STORAGE_WRITTEN_BYTES] = io->storage_written_bytes;

	metrics->thread_count = (int64_t)(stat->threads & INT64_MAX);
	if (metrics->resident_bytes < 0) {
		uint64_t page_bytes = (uint64_t)sysconf(_SC_PAGESIZE);

		metrics->resident_bytes = (int64_t)(stat->resident_pages * page_bytes & INT64_MAX);
		metrics->virtual_bytes = (int64_t)(stat->virtual_bytes & INT64_MAX);
	}
}

static int read_metrics(struct metrics *metrics, struct round *round, struct task task)
{
	const struct source *source = &round->source;
	bool is_caller = round->is_caller && !task.pid && !task.thread;
	struct task holder = task;
	struct task_stat stat;
	struct task_io io;
	int status = cl_read_task_stat(source, task, &stat);

	if (!status)
		status = cl_optional(source, cl_read_task_io(source, task, &io));
	if (!status)
		status = list_threads(metrics, source, task, &stat);

	struct thread_counters *threads = metrics->threads.items;
	metrics->resident_bytes = -1;
	for (uint32_t i = 0; i < metrics->threads.count && !status; i++)
		status = read_thread(metrics, source, &holder, &threads[i], is_caller);
	if (status)
		return status;

	take_counters(metrics, &stat, &io, is_caller);
	return read_descriptors(metrics, round,
				thread_has_ended(&stat) ? holder : (struct task){task.pid, 0});
}

int cl_metrics_read(struct metrics **metrics, struct round *round, struct task task)
{
	if (!*metrics) {
		*metrics = cl_sys_realloc(NULL, sizeof(**metrics));
		if (!*metrics)
			return CPULOAD_NO_MEMORY;
		**metrics = (struct metrics){0};
	}
	return read_metrics(*metrics, round, task);
}

void cl_metrics_break(struct metrics *metrics, enum continuity continuity)
{
	if (!metrics || (continuity != RESTARTED && continuity != FRESH))
		return;
	for (size_t i = 0; i < COUNTER_COUNT; i++)
		cl_total_advance(&metrics->totals[i], 0, 1, continuity);
	metrics->last_threads.count = 0;
}

static void advance(struct metrics *metrics, size_t counter, int64_t value)
{
	cl_total_advance(&metrics->totals[counter], (uint64_t)value, 1, CONTINUES);
	metrics->has_total[counter] = true;
}

static void advance_by_thread(struct metrics *metrics, struct thread_counters *thread,
			      const struct thread_counters *last)
{
	for (size_t i = 0; i < PER_THREAD_COUNT; i++) {
		int64_t before = last && last->values[i] > 0 ? last->values[i] : 0;

		if (thread->values[i] < 0) {
			thread->values[i] = before;
		} else if (metrics->counters[i] < 0) {
			metrics->totals[i].last = (uint64_t)before;
			advance(metrics, i, thread->values[i]);
		}
	}
}

void cl_metrics_commit(struct metrics *metrics, struct report *report)
{
	struct thread_counters *threads = metrics->threads.items;
	uint32_t hint = 0;

	for (uint32_t i = 0; i < metrics->threads.count; i++)
		advance_by_thread(metrics, &threads[i],
				  cl_array_find_id(&metrics->last_threads, sizeof(*threads),
						   threads[i].id, &hint));
	cl_array_swap(&metrics->threads, &metrics->last_threads);
	for (size_t i = 0; i < COUNTER_COUNT; i++)
		if (metrics->counters[i] >= 0)
			advance(metrics, i, metrics->counters[i]);

	report->reading.resident_bytes = metrics->resident_bytes;
	report->reading.virtual_bytes = metrics->virtual_bytes;
	report->reading.threads = metrics->thread_count;
	report->reading.open_descriptors = metrics->open_descriptors;
	report->reading.descriptor_limit = metrics->descriptor_limit;
}

void cl_report_metric_totals(struct report *report, const struct metrics *metrics)
{
	struct cpuload_reading *reading = &report->reading;
	int64_t *const fields[COUNTER_COUNT] = {
		[VOLUNTARY_SWITCHES] = &reading->voluntary_switches,
		[INVOLUNTARY_SWITCHES] = &reading->involuntary_switches,
		[RUN_QUEUE_WAIT] = &reading->run_queue_wait_ns,
		[MINOR_FAULTS] = &reading->minor_faults,
		[MAJOR_FAULTS] = &reading->major_faults,
		[READ_BYTES] = &reading->read_bytes,
		[WRITTEN_BYTES] = &reading->written_bytes,
		[STORAGE_READ_BYTES] = &reading->storage_read_bytes,
		[STORAGE_WRITTEN_BYTES] = &reading->storage_written_bytes,
	};

	for (size_t i = 0; i < COUNTER_COUNT; i++)
		if (metrics->has_total[i])
			*fields[i] = whole_total(metrics->totals[i].sum);
}

void cl_metrics_free(struct metrics *metrics)
{
	if (!metrics)
		return;
	cl_array_free(&metrics->threads);
	cl_array_free(&metrics->last_threads);
	free(metrics);
}
