/* How often a quota bites. Tests that run twice do so on cgroup v1 and on v2. */
#include "support/cgroups.h"

static struct container box;

static const int32_t targets[] = {CPULOAD_TARGET_PROCESS, CPULOAD_TARGET_TREE,
				  CPULOAD_TARGET_CGROUP, CPULOAD_TARGET_THREADS};

static struct cpuload_sampler *watch(int32_t target)
{
	pass_in(&box, 0);
	return RECORDED(.target = target, .pid = 100, .flags = CPULOAD_WITH_THROTTLING);
}

static void throttle(struct group *group, int periods, int throttled_periods, int milliseconds)
{
	group->periods += periods;
	group->throttled_periods += throttled_periods;
	group->throttled_us += milliseconds * 1000ULL;
}

static struct cpuload_reading second_later(struct cpuload_sampler *sampler)
{
	pass_in(&box, 1);
	return sample(sampler);
}

TEST_TIMES(throttling_is_that_of_the_ancestor_whose_quota_binds, 2 * LENGTH(targets))
{
	record_container(&box, _i % 2 + 1);
	box.parent.quota_us = 50000;
	throttle(&box.parent, 100, 50, 2000);

	struct cpuload_sampler *sampler = watch(targets[_i / 2]);

	throttle(&box.parent, 10, 4, 250);
	throttle(&box.leaf, 9, 1, 7);

	struct cpuload_reading reading = second_later(sampler);

	assert_figure(reading, throttled, 0.4);
	assert_near(reading.quota, 0.5);
	assert_near(reading.throttled_seconds, 2.25);
	ck_assert_int_eq(reading.periods, 10);
	ck_assert_int_eq(reading.throttled_periods, 4);
	ck_assert_int_eq(reading.throttled_ns, 250000000);
}

TEST_TIMES(group_without_a_quota_has_no_throttling_figures, 2)
{
	record_container(&box, _i + 1);

	struct cpuload_reading reading = second_later(watch(CPULOAD_TARGET_CGROUP));

	assert_figure(reading, throttled, -1);
	ck_assert(reading.quota == -1 && reading.periods == -1 && reading.throttled_ns == -1);
}

TEST(window_without_periods_was_not_throttled)
{
	record_container(&box, 2);
	box.leaf.quota_us = 50000;
	assert_figure(second_later(watch(CPULOAD_TARGET_PROCESS)), throttled, 0);
}

TEST(quota_is_shown_also_where_affinity_is_tighter)
{
	record_container(&box, 2);
	box.leaf.quota_us = 300000;
	box.process->allowed = "0";

	struct cpuload_reading reading = second_later(watch(CPULOAD_TARGET_PROCESS));

	assert_figure(reading, quota, 3);
	assert_near(reading.capacity, 1);
}

TEST_EACH(counters_of_two_groups_are_never_subtracted, targets)
{
	record_container(&box, 2);
	box.leaf.quota_us = 50000;
	throttle(&box.leaf, 100, 50, 2000);
	throttle(&box.parent, 105, 55, 2500);

	struct cpuload_sampler *sampler = watch(targets[_i]);

	box.parent.quota_us = 25000;

	struct cpuload_reading changed = second_later(sampler);

	assert_figure(changed, throttled, -1);
	ck_assert_double_ge(changed.throttled_seconds, 2);
	throttle(&box.parent, 10, 3, 100);

	struct cpuload_reading next = second_later(sampler);

	assert_figure(next, throttled, 0.3);
	assert_near(next.throttled_seconds, changed.throttled_seconds + 0.1);
}

TEST(throttling_counters_that_fell_cost_only_their_own_figures)
{
	record_container(&box, 2);
	box.leaf.quota_us = 50000;
	throttle(&box.leaf, 100, 50, 2000);

	struct cpuload_sampler *sampler = watch(CPULOAD_TARGET_PROCESS);

	box.leaf.periods = box.leaf.throttled_periods = box.leaf.throttled_us = 1;

	struct cpuload_reading reading = second_later(sampler);

	assert_figure(reading, throttled, -1);
	ck_assert_int_eq(reading.throttled_ns, -1);
	ck_assert_double_ge(reading.throttled_seconds, 2);
	throttle(&box.leaf, 10, 3, 100);
	assert_figure(second_later(sampler), throttled, 0.3);
}

TEST(no_throttling_figure_spans_a_replacement_and_its_total_counts_nothing_twice)
{
	record_container(&box, 2);
	box.leaf.quota_us = 50000;
	throttle(&box.leaf, 100, 50, 2000);
	pass_in(&box, 0);

	struct cpuload_sampler *sampler =
		RECORDED(.pid = 100, .flags = CPULOAD_WITH_THROTTLING | CPULOAD_FOLLOW);

	box.process->start++;
	throttle(&box.leaf, 10, 3, 100);

	struct cpuload_reading reading = second_later(sampler);

	assert_unavailable(reading, CPULOAD_REPLACED);
	assert_near(reading.throttled, -1);
	assert_between(reading.throttled_seconds, 2, 2.1001);
}
