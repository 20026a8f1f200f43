/* A child that samples with its parent's baselines. */
#include "support/live.h"

#include <unistd.h>

static struct cpuload_sampler *sampler;

static void sample_own_load_as_child(void)
{
	/* More than the parent has used, so that no counter gives the fork away by falling. */
	burn_ms(80);

	struct bracket first = bracket_sample(sampler, CLOCK_PROCESS_CPUTIME_ID);

	assert_unavailable(first.reading, CPULOAD_FORKED);
	assert_between(first.reading.cpu_seconds, first.cpu_before - 1e-6, first.cpu_after + 1e-6);
	ck_assert_int_eq(first.reading.id, getpid());
	assert_next_window_is_true(sampler);
}

static const int32_t own_targets[] = {CPULOAD_TARGET_PROCESS, CPULOAD_TARGET_THREADS};

TEST_EACH(child_loses_one_window_and_counts_from_zero_while_the_parent_carries_on, own_targets)
{
	sampler = STARTED(.target = own_targets[_i]);
	burn_ms(25);
	sample(sampler);
	assert_exits_cleanly(spawn(sample_own_load_as_child));
	assert_next_window_is_true(sampler);
}

static void sample_twice_as_child(void)
{
	assert_unavailable(sample(sampler), CPULOAD_FORKED);
	for (uint32_t i = 0; i < cpuload_row_count(sampler); i++)
		assert_near(row_at(sampler, i).cores, -1);
	nap_ms(100);
	assert_status(sample(sampler).status, CPULOAD_OK);
}

static const int32_t other_targets[] = {CPULOAD_TARGET_SYSTEM, CPULOAD_TARGET_TREE,
					CPULOAD_TARGET_CHILDREN, CPULOAD_TARGET_CPUS,
					CPULOAD_TARGET_PROCESSES};

TEST_EACH(no_figure_of_any_target_spans_a_fork, other_targets)
{
	sampler = STARTED(.target = other_targets[_i]);
	nap_ms(25);
	assert_exits_cleanly(spawn(sample_twice_as_child));
}

static void watch_the_parent(void)
{
	burn_ms(25);

	struct bracket first = bracket_sample(sampler, clock_of(getppid()));

	assert_unavailable(first.reading, CPULOAD_FORKED);
	assert_between(first.reading.cpu_seconds, first.cpu_before - 1e-6, first.cpu_after + 1e-6);
	burn_ms(50);

	struct bracket second = bracket_sample(sampler, clock_of(getppid()));

	ck_assert_int_eq(second.reading.id, getppid());
	assert_true_cores(second.reading.cores, &first, &second, 1e-6);
}

TEST(sampler_of_an_explicit_pid_stays_with_that_process)
{
	burn_ms(30);
	sampler = STARTED(.pid = getpid());
	assert_exits_cleanly(spawn(watch_the_parent));
}

static void use_one_line_calls_as_child(void)
{
	double before = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
	double total = (double)cpuload_process_time_ns() / 1e9;

	assert_between(total, before - 1e-6, seconds_on(CLOCK_PROCESS_CPUTIME_ID) + 1e-6);
	burn_ms(80);
	assert_near(cpuload_process(), -1);
	assert_near(cpuload_system(), -1);
	burn_ms(25);
	ck_assert_double_gt(cpuload_process(), 0);
}

TEST(one_line_calls_start_afresh_in_a_child)
{
	cpuload_process();
	cpuload_system();
	burn_ms(25);
	ck_assert_double_gt(cpuload_process(), 0);
	ck_assert_int_ge(cpuload_process_time_ns(), 25000000);
	assert_exits_cleanly(spawn(use_one_line_calls_as_child));
}

TEST(child_of_a_process_between_the_hooks_can_sample)
{
	sampler = STARTED(.pid = 0);
	burn_ms(25);
	cpuload_before_checkpoint();
	assert_exits_cleanly(spawn(sample_own_load_as_child));
	assert_unavailable(sample(sampler), CPULOAD_CHECKPOINTING);
}
