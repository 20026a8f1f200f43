/* The share of a window in which tasks waited for a CPU. */
#include "support/cgroups.h"

static struct container box;

static const struct {
	int32_t target;
	const char *file;
} sources[] = {{CPULOAD_TARGET_SYSTEM, "proc/pressure/cpu"},
	       {CPULOAD_TARGET_CGROUP, V2 "/pods/a/cpu.pressure"}};

static struct cpuload_sampler *watch(int32_t target)
{
	return RECORDED(.target = target, .pid = target == CPULOAD_TARGET_SYSTEM ? 0 : 100,
			.flags = CPULOAD_WITH_PRESSURE);
}

static struct cpuload_reading two_seconds_later(struct cpuload_sampler *sampler)
{
	static unsigned long long idle = 8000;

	put_system_ticks(1000, idle += 200);
	pass_in(&box, 2);
	return sample(sampler);
}

TEST_EACH(pressure_comes_from_the_totals_and_not_the_averages, sources)
{
	record_container(&box, 2);
	put_pressure(sources[_i].file, 7000000, 3000000);

	struct cpuload_sampler *sampler = watch(sources[_i].target);

	put_pressure(sources[_i].file, 7500000, 3200000);

	struct cpuload_reading reading = two_seconds_later(sampler);

	assert_figure(reading, pressure_some, 0.25);
	/* For the machine the kernel prints the line but does not keep it. */
	assert_near(reading.pressure_full, sources[_i].target == CPULOAD_TARGET_CGROUP ? 0.1 : -1);
}

TEST_EACH(kernel_without_the_full_line_still_gives_some, sources)
{
	record_container(&box, 2);
	put(sources[_i].file, "some avg10=0.00 avg60=0.00 avg300=0.00 total=0\n");

	struct cpuload_sampler *sampler = watch(sources[_i].target);

	put(sources[_i].file, "some avg10=0.00 avg60=0.00 avg300=0.00 total=1000000\n");

	struct cpuload_reading reading = two_seconds_later(sampler);

	assert_figure(reading, pressure_some, 0.5);
	assert_near(reading.pressure_full, -1);
}

TEST_EACH(missing_or_falling_pressure_costs_only_its_own_figures, sources)
{
	record_container(&box, 2);

	struct cpuload_sampler *sampler = watch(sources[_i].target);

	assert_figure(two_seconds_later(sampler), pressure_some, -1);
	put_pressure(sources[_i].file, 900000, 0);
	assert_figure(two_seconds_later(sampler), pressure_some, -1);
	put_pressure(sources[_i].file, 1000, 0);
	assert_figure(two_seconds_later(sampler), pressure_some, -1);
	put_pressure(sources[_i].file, 201000, 0);
	assert_figure(two_seconds_later(sampler), pressure_some, 0.1);
}

TEST_EACH(far_more_waiting_than_the_window_holds_is_unavailable, sources)
{
	record_container(&box, 2);
	put_pressure(sources[_i].file, 0, 0);

	struct cpuload_sampler *sampler = watch(sources[_i].target);

	put_pressure(sources[_i].file, 60000000, 0);
	assert_figure(two_seconds_later(sampler), pressure_some, -1);
}

TEST(v1_group_does_not_borrow_the_pressure_of_another_v2_group)
{
	record_container(&box, 1);
	mount_cgroup("/", "sys/fs/cgroup/unified", NULL);
	box.process->cgroup = "3:cpu,cpuacct:/pods/a\n0::/\n";
	put_pressure("sys/fs/cgroup/unified/cpu.pressure", 0, 0);
	pass(0);

	struct cpuload_sampler *sampler = watch(CPULOAD_TARGET_CGROUP);

	put_pressure("sys/fs/cgroup/unified/cpu.pressure", 500000, 0);
	assert_figure(two_seconds_later(sampler), pressure_some, -1);
}
