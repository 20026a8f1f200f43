/* Short windows, resets, and the count of windows that gave no figure. */
#include "support/tasks.h"

static struct task *task;

static struct cpuload_sampler *watch(int32_t target)
{
	record_machine(1);
	task = add_process(100, 1);
	task->user = 500;
	pass(0);
	return RECORDED(.target = target, .pid = target == CPULOAD_TARGET_PROCESSES ? 0 : 100,
			.flags = CPULOAD_FOLLOW);
}

static struct cpuload_reading after(struct cpuload_sampler *sampler, double seconds, int ticks)
{
	task->user += ticks;
	pass(seconds);
	return sample(sampler);
}

TEST(window_under_20_ms_repeats_the_last_figure_and_keeps_the_baseline)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_TARGET_PROCESS);

	assert_load(after(sampler, 1, 30), 0.3);

	struct cpuload_reading repeated = after(sampler, 0.01, 1);

	assert_status(repeated.status, CPULOAD_TOO_SOON);
	assert_near(repeated.load, 0.3);
	assert_near(repeated.cores, 0.3);

	struct cpuload_reading next = after(sampler, 0.99, 59);

	assert_load(next, 0.6);
	assert_near(next.cpu_seconds, 5.9);
	ck_assert_int_eq(next.window_ns, 1000000000);
}

TEST(window_of_exactly_20_ms_is_long_enough)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_TARGET_PROCESS);

	for (int i = 0; i < 100; i++)
		assert_load(after(sampler, 0.02, 1), 0.5);
}

TEST(too_soon_without_an_earlier_figure_is_unavailable)
{
	assert_unavailable(after(watch(CPULOAD_TARGET_PROCESS), 0, 0), CPULOAD_TOO_SOON);
}

TEST(too_soon_repeats_no_figure_from_before_a_discontinuity)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_TARGET_PROCESS);

	assert_load(after(sampler, 1, 30), 0.3);
	task->start++;
	assert_unavailable(after(sampler, 1, 30), CPULOAD_REPLACED);
	assert_unavailable(after(sampler, 0.01, 1), CPULOAD_TOO_SOON);
}

TEST(discontinuity_within_20_ms_is_not_hidden_by_too_soon)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_TARGET_PROCESS);

	assert_load(after(sampler, 1, 30), 0.3);
	task->start++;
	assert_unavailable(after(sampler, 0.01, 1), CPULOAD_REPLACED);
	assert_load(after(sampler, 1, 50), 0.5);
}

TEST(total_seen_too_soon_does_not_fall_at_a_restore)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_TARGET_PROCESS);
	double seen = after(sampler, 0.01, 1).cpu_seconds;

	task->start++;
	task->user = 0;
	ck_assert_double_ge(after(sampler, 1, 0).cpu_seconds, seen);
}

static const int32_t lists[] = {CPULOAD_TARGET_PROCESSES, CPULOAD_TARGET_THREADS};

TEST_EACH(rows_sampled_too_soon_repeat_their_figures_and_keep_their_baselines, lists)
{
	struct cpuload_sampler *sampler = watch(lists[_i]);

	after(sampler, 1, 30);
	assert_status(after(sampler, 0.01, 1).status, CPULOAD_TOO_SOON);
	assert_status(row_of(sampler, 100).status, CPULOAD_TOO_SOON);
	assert_near(row_of(sampler, 100).cores, 0.3);
	after(sampler, 0.99, 59);
	assert_cores(row_of(sampler, 100), 0.6);
}

TEST(separate_samplers_do_not_disturb_each_other)
{
	struct cpuload_sampler *often = watch(CPULOAD_TARGET_PROCESS);
	struct cpuload_sampler *seldom = RECORDED(.pid = 100);

	assert_load(after(often, 1, 20), 0.2);
	assert_load(after(often, 1, 60), 0.6);
	assert_load(sample(seldom), 0.4);
}

TEST(reset_starts_a_window_and_discards_none)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_TARGET_PROCESS);

	task->start++;
	task->user = 90;
	pass(1);
	assert_status(cpuload_sampler_reset(sampler), CPULOAD_OK);

	struct cpuload_reading reading = after(sampler, 1, 10);

	assert_load(reading, 0.1);
	assert_near(reading.cpu_seconds, 6);
	ck_assert_uint_eq(cpuload_discarded_windows(sampler, CPULOAD_REPLACED), 0);
	ck_assert_uint_eq(cpuload_discarded_ns(sampler), 0);
}

TEST_EACH(reset_within_20_ms_still_takes_a_new_baseline, lists)
{
	struct cpuload_sampler *sampler = watch(lists[_i]);

	task->user += 1;
	pass(0.01);
	assert_status(cpuload_sampler_reset(sampler), CPULOAD_OK);
	after(sampler, 1, 10);
	assert_cores(row_of(sampler, 100), 0.1);
}

TEST(reset_says_why_it_took_no_baseline)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_TARGET_PROCESS);

	remove_task(task);
	assert_status(cpuload_sampler_reset(sampler), CPULOAD_EXITED);
	ck_assert_uint_eq(cpuload_discarded_windows(sampler, CPULOAD_EXITED), 0);
}

TEST(discarded_windows_are_counted_by_cause_with_their_length)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_TARGET_PROCESS);

	after(sampler, 0.01, 0);
	after(sampler, 0.99, 10);
	after(sampler, 2, -100);
	after(sampler, 3, -100);
	task->start++;
	after(sampler, 4, 0);
	after(sampler, -50, 0);
	after(sampler, 1, 10);
	for (int32_t status = -1; status < 64; status++) {
		uint64_t expected = status == CPULOAD_REPLACED || status == CPULOAD_CLOCK_FELL;

		ck_assert_uint_eq(cpuload_discarded_windows(sampler, status),
				  status == CPULOAD_COUNTER_FELL ? 2 : expected);
	}
	ck_assert_uint_eq(cpuload_discarded_ns(sampler), 9000000000);
}

TEST(time_away_is_counted_once)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_TARGET_PROCESS);

	remove_task(task);
	for (int second = 0; second < 3; second++) {
		pass(1);
		sample(sampler);
	}
	task = add_process(100, 1);
	task->start++;
	assert_unavailable(after(sampler, 1, 0), CPULOAD_REPLACED);
	ck_assert_uint_eq(cpuload_discarded_windows(sampler, CPULOAD_EXITED), 3);
	ck_assert_uint_eq(cpuload_discarded_ns(sampler), 4000000000);
}

TEST(list_counts_rounds_rather_than_rows)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_TARGET_PROCESSES);

	add_process(200, 1);
	after(sampler, 1, 0);
	reboot_machine();
	after(sampler, 1, 0);
	ck_assert_uint_eq(cpuload_discarded_windows(sampler, CPULOAD_REPLACED), 1);
}

TEST(count_for_the_process_includes_samplers_that_were_freed)
{
	for (int i = 0; i < 2; i++) {
		after(watch(CPULOAD_TARGET_PROCESS), 1, -100);
		free_samplers();
	}
	ck_assert_uint_eq(cpuload_discarded_windows(NULL, CPULOAD_COUNTER_FELL), 2);
	ck_assert_uint_eq(cpuload_discarded_ns(NULL), 2000000000);
}
