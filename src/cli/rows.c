#include "rows.h"

#include <stdlib.h>
#include <string.h>

#include "cadence.h"
#include "message.h"

struct rank {
	double cores;
	uint32_t index;
};

const char *row_target_name(const struct options *options)
{
	static const char *const names[] = {
		[CPULOAD_TARGET_PROCESS] = "process", [CPULOAD_TARGET_SYSTEM] = "system",
		[CPULOAD_TARGET_CGROUP] = "cgroup",   [CPULOAD_TARGET_TREE] = "tree",
		[CPULOAD_TARGET_CHILDREN] = "tree",   [CPULOAD_TARGET_CPUS] = "cpu",
		[CPULOAD_TARGET_THREADS] = "thread",  [CPULOAD_TARGET_PROCESSES] = "process",
	};

	return names[options->target];
}

static const char *limit_name(int32_t limit)
{
	static const char *const names[] = {
		[CPULOAD_LIMIT_CPUS] = "cpus",       [CPULOAD_LIMIT_AFFINITY] = "affinity",
		[CPULOAD_LIMIT_CPUSET] = "cpuset",   [CPULOAD_LIMIT_QUOTA] = "quota",
		[CPULOAD_LIMIT_ONE_CPU] = "one_cpu",
	};

	return (size_t)limit < sizeof(names) / sizeof(*names) ? names[limit] : NULL;
}

static struct row *add_row(struct interval *interval, const struct watch *watch,
			   const struct cpuload_reading *reading)
{
	interval->rows = make_room(interval->rows, &interval->row_room, interval->row_count + 1,
				   sizeof(*interval->rows));

	struct row *row = &interval->rows[interval->row_count++];

	*row = (struct row){
		.watch = watch,
		.reading = *reading,
		.seq = interval->seq,
		.time_ns = interval->time_ns,
		.id = reading->id,
		.pid = watch->pid ? watch->pid : -1,
		.target = row_target_name(interval->options),
		.status = cpuload_status_name(reading->status),
		.limit = limit_name(reading->limit),
		.owner = text_string(&watch->owner),
		.command_line = text_string(&watch->command_line),
		.elapsed_ns = -1,
		.exit_status = -1,
		.mean_cores = -1,
		.peak_cores = -1,
	};
	if (row->limit)
		row->limit_status = cpuload_status_name(reading->limit_status);
	return row;
}

int64_t interval_command_elapsed_ns(const struct interval *interval)
{
	if (cpuload_discarded_windows(interval->targets->watches->sampler, CPULOAD_RESTORED))
		return -1;
	return interval->command->elapsed_ns;
}

/* Also stands for a list that could not be read, so that no interval is silent. */
static void add_named_row(struct interval *interval, const struct watch *watch)
{
	struct row *row = add_row(interval, watch, &watch->reading);

	row->id = row->pid;
	memcpy(row->name, watch->name, sizeof(row->name));
	if (interval->options->cgroup)
		row->id_text = text_string(&watch->cgroup);
	if (row->limit) {
		row->cgroup = text_string(&watch->cgroup);
		row->limit_cgroup = text_string(&watch->limit_cgroup);
	}
	if (interval->command->ended) {
		row->elapsed_ns = interval_command_elapsed_ns(interval);
		row->exit_status = interval->command->exit_status;
		row->mean_cores = average_mean(&watch->tally.cores);
		row->peak_cores = average_peak(&watch->tally.cores);
	}
}

/* Returns false for a row that has gone, or is not ours to read. */
static bool add_list_row(struct interval *interval, const struct watch *watch, uint32_t index)
{
	const struct options *options = interval->options;
	bool is_task = options->target != CPULOAD_TARGET_CPUS;
	struct cpuload_reading reading = {.size = sizeof(reading)};

	if (is_task && (options->top || options->metrics))
		cpuload_row_inspect(watch->sampler, index,
				    options->metrics ? CPULOAD_WITH_METRICS : 0, &reading);
	else
		cpuload_row(watch->sampler, index, &reading);
	if (is_task && (reading.status == CPULOAD_EXITED || reading.status == CPULOAD_DENIED))
		return false;

	struct row *row = add_row(interval, watch, &reading);

	if (is_task)
		cpuload_name(watch->sampler, reading.id, row->name, sizeof(row->name));
	return true;
}

static int busiest_first(const void *left, const void *right)
{
	const struct rank *a = left;
	const struct rank *b = right;

	if (a->cores != b->cores)
		return a->cores > b->cores ? -1 : 1;
	return a->index < b->index ? -1 : 1;
}

/* Most rows are idle and already in order of id, so only the others are sorted. */
static void sort_ranks(struct rank *ranks, uint32_t count, struct rank *sorted)
{
	size_t placed = 0;

	for (uint32_t i = 0; i < count; i++)
		if (ranks[i].cores > 0)
			sorted[placed++] = ranks[i];
	qsort(sorted, placed, sizeof(*sorted), busiest_first);
	for (uint32_t i = 0; i < count; i++)
		if (ranks[i].cores == 0)
			sorted[placed++] = ranks[i];
	for (uint32_t i = 0; i < count; i++)
		if (ranks[i].cores < 0)
			sorted[placed++] = ranks[i];
}

/* The list of processes has no figure of its own, so its summary is of the rows together. */
static const struct rank *rank_rows(struct interval *interval, struct watch *watch, uint32_t count)
{
	const struct options *options = interval->options;
	struct cpuload_reading reading = {.size = sizeof(reading)};
	struct cpuload_reading total = watch->reading;

	interval->ranks = make_room(interval->ranks, &interval->rank_room, 2 * (size_t)count,
				    sizeof(*interval->ranks));
	total.cores = 0;
	for (uint32_t i = 0; i < count; i++) {
		if (cpuload_row(watch->sampler, i, &reading) == CPULOAD_OK) {
			total.cores += reading.cores;
			total.window_ns = reading.window_ns;
		}
		interval->ranks[i] = (struct rank){.cores = reading.cores, .index = i};
	}
	if (options->target == CPULOAD_TARGET_PROCESSES)
		tally_add(&watch->tally, &total);
	if (options->target == CPULOAD_TARGET_CPUS && !options->top)
		return interval->ranks;
	sort_ranks(interval->ranks, count, interval->ranks + count);
	return interval->ranks + count;
}

static void add_list_rows(struct interval *interval, struct watch *watch)
{
	uint32_t count = watch->ended ? 0 : cpuload_row_count(watch->sampler);
	const struct rank *ranks = rank_rows(interval, watch, count);
	int64_t most = interval->options->top ? interval->options->top : count;
	int64_t shown = 0;

	for (uint32_t i = 0; i < count && shown < most; i++)
		shown += add_list_row(interval, watch, ranks[i].index);
	if (!shown && !watch_is_present(watch))
		add_named_row(interval, watch);
}

void interval_take(struct interval *interval)
{
	struct targets *targets = interval->targets;

	interval->seq++;
	interval->time_ns = now_ns(CLOCK_REALTIME);
	interval->row_count = 0;
	targets_sample(targets);
	for (size_t i = 0; i < targets->count; i++) {
		if (options_list_rows(interval->options))
			add_list_rows(interval, &targets->watches[i]);
		else
			add_named_row(interval, &targets->watches[i]);
	}
}

void interval_free(struct interval *interval)
{
	free(interval->rows);
	free(interval->ranks);
}
