/* The hooks where no restore shows: an aborted checkpoint, or a snapshot of a whole VM. */
#include "support/live.h"
#include "support/seam.h"
#include "support/tasks.h"

#include <unistd.h>

static void count_message(void *count, int32_t level, int64_t time_ns, const char *message)
{
	(void)level, (void)time_ns, (void)message;
	++*(int *)count;
}

TEST_TIMES(between_the_hooks_nothing_is_opened_or_logged, TARGET_COUNT)
{
	struct cpuload_sampler *sampler = SAMPLER(.target = _i, .flags = EVERY_FIGURE);
	struct cpuload_reading row = {.size = sizeof(row)};
	static int messages;
	char name[64];

	sample(sampler);
	cpuload_process();
	nap_ms(25);
	cpuload_set_log(CPULOAD_LOG_TRACE, count_message, &messages);
	cpuload_before_checkpoint();
	messages = 0;

	long opened = files_opened();

	if (cpuload_row_count(sampler) > 0 && _i != CPULOAD_TARGET_CPUS)
		assert_status(cpuload_row_inspect(sampler, 0, CPULOAD_WITH_METRICS, &row),
			      CPULOAD_CHECKPOINTING);
	assert_status(cpuload_name(sampler, getpid(), name, sizeof(name)), CPULOAD_CHECKPOINTING);
	assert_unavailable(sample(sampler), CPULOAD_CHECKPOINTING);
	ck_assert_uint_eq(cpuload_row_count(sampler), 0);
	assert_status(cpuload_sampler_reset(sampler), CPULOAD_CHECKPOINTING);
	assert_unavailable(sample(SAMPLER(.target = _i)), CPULOAD_CHECKPOINTING);
	ck_assert(cpuload_process() == -1 && cpuload_system() == -1);
	ck_assert(cpuload_container() == -1 && cpuload_environment() == -1);
	ck_assert_int_gt(cpuload_process_time_ns(), 0);
	cpuload_before_checkpoint();
	ck_assert_int_eq(files_opened(), opened);
	ck_assert_int_eq(messages, 0);
}

static void assert_total_is_the_clock(void)
{
	double before = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
	double total = (double)cpuload_process_time_ns() / 1e9;
	double after = seconds_on(CLOCK_PROCESS_CPUTIME_ID);

	assert_between(total, before - 1e-6, after + 1e-6);
}

TEST(aborted_checkpoints_count_no_cpu_time_twice)
{
	struct cpuload_sampler *sampler = STARTED(.pid = 0);

	for (int i = 0; i < 3; i++) {
		burn_ms(5);
		cpuload_before_checkpoint();
		burn_ms(5);
		assert_total_is_the_clock();
		cpuload_after_restore();
		assert_total_is_the_clock();

		struct bracket next = bracket_sample(sampler, CLOCK_PROCESS_CPUTIME_ID);

		assert_between(next.reading.cpu_seconds, next.cpu_before - 1e-6,
			       next.cpu_after + 1e-6);
	}
}

TEST_TIMES(after_restore_costs_a_sampler_one_window_with_or_without_the_first_hook, 2)
{
	struct cpuload_sampler *sampler = STARTED(.pid = 0);

	burn_ms(25);
	sample(sampler);
	if (_i)
		cpuload_before_checkpoint();
	cpuload_after_restore();
	assert_unavailable(sample(sampler), CPULOAD_RESTORED);
	ck_assert_uint_eq(cpuload_discarded_windows(sampler, CPULOAD_RESTORED), 1);
	assert_next_window_is_true(sampler);
}

TEST(sampler_that_is_reset_after_the_hook_loses_no_window)
{
	struct cpuload_sampler *sampler = STARTED(.pid = 0);

	cpuload_before_checkpoint();
	cpuload_after_restore();
	assert_status(cpuload_sampler_reset(sampler), CPULOAD_OK);
	assert_next_window_is_true(sampler);
}

TEST_TIMES(after_restore_gives_the_one_line_calls_a_new_baseline_used_before_or_not, 2)
{
	if (_i)
		ck_assert(cpuload_process() == -1 && cpuload_system() == -1);
	burn_ms(100);
	cpuload_before_checkpoint();

	double before = seconds_on(CLOCK_PROCESS_CPUTIME_ID);

	cpuload_after_restore();
	nap_ms(100);

	double load = cpuload_process();
	double used = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - before;

	double capacity_seconds = sample(SAMPLER(.pid = 0)).capacity * 0.1;

	assert_between(load, 0, used / capacity_seconds);
	ck_assert_double_ge(cpuload_system(), 0);
}

static const int32_t targets[] = {CPULOAD_TARGET_PROCESS, CPULOAD_TARGET_TREE,
				  CPULOAD_TARGET_THREADS, CPULOAD_TARGET_PROCESSES};

TEST_EACH(watcher_of_another_process_carries_on_after_the_hook_with_the_same_total, targets)
{
	record_machine(1);

	struct task *task = add_process(100, 1);
	bool list = targets[_i] == CPULOAD_TARGET_PROCESSES;

	task->user = 300;
	pass(0);

	struct cpuload_sampler *sampler = RECORDED(.target = targets[_i], .pid = list ? 0 : 100);

	cpuload_after_restore();
	task->user += 20;
	pass(1);
	assert_unavailable(sample(sampler), CPULOAD_RESTORED);
	for (uint32_t i = 0; i < cpuload_row_count(sampler); i++)
		assert_near(row_at(sampler, i).cores, -1);
	task->user += 50;
	pass(1);

	struct cpuload_reading reading = sample(sampler);

	if (list)
		reading = row_of(sampler, 100);
	assert_load(reading, 0.5);
	assert_near(reading.cpu_seconds, 3.7);
}
