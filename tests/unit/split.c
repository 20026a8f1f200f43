/* User and system time. */
#include "support/cgroups.h"
#include "support/live.h"

static struct container box;

TEST(system_split_puts_nice_with_user_and_interrupts_with_system)
{
	record_machine(1);

	struct cpuload_sampler *sampler =
		RECORDED(.target = CPULOAD_TARGET_CPUS, .flags = CPULOAD_WITH_SPLIT);

	put("proc/stat", "cpu  1020 10 8 8040 10 4 8 25 5 5\ncpu0 1020 10 8 8040 10 4 8 25 5 5\n");
	pass(1);

	struct cpuload_reading readings[2] = {sample(sampler)};

	readings[1] = row_of(sampler, 0);
	for (int i = 0; i < LENGTH(readings); i++) {
		assert_load(readings[i], 0.5);
		assert_near(readings[i].user, 0.3);
		assert_near(readings[i].system, 0.2);
		assert_near(readings[i].iowait, 0.1);
		assert_near(readings[i].steal, 0.2);
	}
}

static const struct {
	int32_t target;
	int version;
} sources[] = {{CPULOAD_TARGET_PROCESS, 2}, {CPULOAD_TARGET_CGROUP, 1}, {CPULOAD_TARGET_CGROUP, 2}};

static struct cpuload_reading second_with(struct cpuload_sampler *sampler, int user, int system)
{
	use_cpu(&box, user / 100.0);
	box.process->system += system;
	box.leaf.system_us += system * 10000ULL;
	pass_in(&box, 1);
	return sample(sampler);
}

TEST_EACH(split_adds_up_to_load_also_when_that_is_clamped_or_zero, sources)
{
	record_container(&box, sources[_i].version);
	box.leaf.quota_us = 200000;

	struct cpuload_sampler *sampler =
		RECORDED(.target = sources[_i].target, .pid = 100, .flags = CPULOAD_WITH_SPLIT);
	struct cpuload_reading reading = second_with(sampler, 75, 25);

	assert_figure(reading, user, 0.375);
	assert_near(reading.system, 0.125);
	ck_assert(reading.iowait == -1 && reading.steal == -1);
	assert_figure(second_with(sampler, 300, 100), user, 0.75);
	assert_figure(second_with(sampler, 0, 0), user, 0);
}

TEST(work_in_user_mode_shows_as_user_time)
{
	struct cpuload_sampler *sampler = STARTED(.flags = CPULOAD_WITH_SPLIT);
	double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + 0.2;

	while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < end)
		for (volatile int i = 0; i < 1000000; i++)
			continue;

	struct cpuload_reading reading = sample(sampler);

	ck_assert_double_ge(reading.system, 0);
	ck_assert_double_gt(reading.user, reading.system);
}
