/* The load of a recorded cgroup. Tests that run twice do so on v1 and on v2. */
#include "support/cgroups.h"

static struct container box;

static struct cpuload_reading second_at(struct cpuload_sampler *sampler, double cores)
{
	use_cpu(&box, cores);
	pass_in(&box, 1);
	return sample(sampler);
}

static struct cpuload_sampler *watch_path(const char *path)
{
	return RECORDED(.target = CPULOAD_TARGET_CGROUP, .cgroup = path);
}

TEST_TIMES(nanoseconds_of_v1_and_microseconds_of_v2_give_the_same_load, 2)
{
	record_container(&box, _i + 1);

	struct cpuload_reading reading = second_at(watch_path("/pods/a"), 2);

	assert_load(reading, 0.25);
	assert_near(reading.cores, 2);
	assert_near(reading.cpu_seconds, 7);
}

TEST_TIMES(idle_group_is_divided_by_elapsed_time_and_not_by_its_periods, 2)
{
	record_container(&box, _i + 1);
	box.leaf.quota_us = 50000;

	struct cpuload_sampler *sampler = watch_path("/pods/a");

	box.leaf.periods += 10;
	use_cpu(&box, 0.5);
	pass_in(&box, 10);
	assert_load(sample(sampler), 0.1);
}

TEST_TIMES(group_that_is_made_anew_costs_one_window, 2)
{
	record_container(&box, _i + 1);

	struct cpuload_sampler *sampler = watch_path("/pods/a");

	box.leaf.user_us = 30000;

	struct cpuload_reading reading = second_at(sampler, 0);

	ck_assert(reading.status == CPULOAD_COUNTER_FELL || reading.status == CPULOAD_REPLACED);
	ck_assert_double_ge(reading.cpu_seconds, 5);
	assert_load(second_at(sampler, 2), 0.25);
}

TEST_TIMES(group_that_was_seen_gone_inherits_no_baseline, 2)
{
	record_container(&box, _i + 1);

	struct cpuload_sampler *sampler = watch_path("/pods/a");

	drop(box.leaf.folder);
	pass(1);

	struct cpuload_reading gone = sample(sampler);

	assert_unavailable(gone, CPULOAD_EXITED);
	assert_near(gone.cpu_seconds, 5);
	assert_unavailable(second_at(sampler, 1), CPULOAD_REPLACED);
	assert_load(second_at(sampler, 2), 0.25);
}

TEST(group_replays_from_copies_of_its_files)
{
	record_container(&box, 2);

	struct cpuload_sampler *sampler = watch_path("/pods/a");

	replace_with_copy();
	assert_load(second_at(sampler, 2), 0.25);
}

static const struct {
	int version;
	const char *name;
} names[] = {{2, "/pods/a/"},  {2, "pods/a"},          {2, "/" V2 "/pods/a"},
	     {2, "//pods//a"}, {2, "/" V2 "/pods/a/"}, {1, "/" V1 "/pods/a"}};

TEST_EACH(group_may_be_named_by_its_path_or_its_folder, names)
{
	record_container(&box, names[_i].version);
	box.parent.quota_us = 400000;

	struct cpuload_sampler *sampler = watch_path(names[_i].name);

	assert_load(second_at(sampler, 2), 0.5);
	ck_assert_str_eq(cpuload_cgroup_path(sampler), "/pods/a");
}

TEST_TIMES(process_that_moves_costs_its_groups_load_one_window, 2)
{
	record_container(&box, _i + 1);
	box.parent.user_us += 1000000;

	struct cpuload_sampler *sampler = RECORDED(.target = CPULOAD_TARGET_CGROUP, .pid = 100);

	box.process->cgroup = _i == 0 ? "3:cpu,cpuacct:/pods\n" : "0::/pods\n";

	struct cpuload_reading moved = second_at(sampler, 2);

	assert_unavailable(moved, CPULOAD_MOVED);
	ck_assert_double_ge(moved.cpu_seconds, 5);
	assert_load(second_at(sampler, 2), 0.25);
	ck_assert_str_eq(cpuload_cgroup_path(sampler), "/pods");
}

TEST(group_of_a_process_that_exited_is_unavailable)
{
	record_container(&box, 2);

	struct cpuload_sampler *sampler = RECORDED(.target = CPULOAD_TARGET_CGROUP, .pid = 100);

	remove_task(box.process);
	pass(1);
	assert_unavailable(sample(sampler), CPULOAD_EXITED);
}

TEST(zombie_that_v1_shows_in_the_root_is_not_given_the_roots_load)
{
	record_container(&box, 1);

	struct cpuload_sampler *sampler = RECORDED(.target = CPULOAD_TARGET_CGROUP, .pid = 100);

	box.process->state = 'Z';
	box.process->cgroup = "3:cpu,cpuacct:/\n";
	for (int second = 0; second < 2; second++)
		assert_unavailable(second_at(sampler, 0), CPULOAD_EXITED);
}

static void record_separate_hierarchies(const char *membership)
{
	record_machine(8);
	mount_cgroup("/", V1_CPU, "cpu");
	mount_cgroup("/", V1_CPUACCT, "cpuacct");
	box.process = add_process(100, 1);
	box.process->cgroup = membership;
	box.parent = (struct group){.folder = V1_CPUACCT, .version = 1};
	box.leaf = (struct group){.folder = V1_CPUACCT "/x", .version = 1};
	put(V1_CPU "/x/cpu.cfs_quota_us", "50000\n");
	put(V1_CPU "/x/cpu.cfs_period_us", "100000\n");
	pass_in(&box, 0);
}

TEST(v1_controllers_that_are_mounted_apart_work_together)
{
	record_separate_hierarchies("2:cpuacct:/x\n1:cpu:/x\n");
	assert_load(second_at(RECORDED(.target = CPULOAD_TARGET_CGROUP, .pid = 100), 0.2), 0.4);
	assert_load(second_at(watch_path("/x"), 0.2), 0.4);
	assert_load(second_at(watch_path("/" V1_CPU "/x"), 0.2), 0.4);
}

TEST(v1_that_accounts_for_another_group_than_it_limits_has_only_a_process_load)
{
	record_separate_hierarchies("2:cpuacct:/\n1:cpu:/x\n");

	struct cpuload_sampler *process = RECORDED(.pid = 100);
	struct cpuload_sampler *group = UNSTARTED(.target = CPULOAD_TARGET_CGROUP, .pid = 100);
	struct cpuload_sampler *environment =
		UNSTARTED(.target = CPULOAD_TARGET_ENVIRONMENT, .pid = 100);

	for (int second = 0; second < 2; second++) {
		assert_load(second_at(process, 0.2), 0.4);
		assert_unavailable(sample(group), CPULOAD_CGROUP_MISMATCH);
		assert_unavailable(sample(environment), CPULOAD_CGROUP_MISMATCH);
	}
	box.process->cgroup = "2:cpuacct:/x\n1:cpu:/x\n";
	assert_near(second_at(group, 0.2).load, -1);
	assert_load(second_at(group, 0.2), 0.4);
}

/* The machine is 75% busy, and the group uses one core. */
static struct cpuload_reading busy_second(struct cpuload_sampler *sampler)
{
	static unsigned long long seconds;

	seconds++;
	put_system_ticks(1000 + 75 * seconds, 8000 + 25 * seconds);
	return second_at(sampler, 1);
}

TEST_TIMES(environment_is_the_machine_until_a_quota_is_set, 2)
{
	record_container(&box, _i + 1);

	struct cpuload_sampler *sampler =
		RECORDED(.target = CPULOAD_TARGET_ENVIRONMENT, .pid = 100);

	assert_load(busy_second(sampler), 0.75);
	box.parent.quota_us = 200000;

	struct cpuload_reading limited = busy_second(sampler);

	ck_assert(limited.load == -1 || limited.load == 0.5);
	assert_load(busy_second(sampler), 0.5);
	box.parent.quota_us = 0;

	struct cpuload_reading freed = busy_second(sampler);

	ck_assert(freed.load == -1 || freed.load == 0.75);
	ck_assert_double_ge(freed.cpu_seconds, limited.cpu_seconds);
	assert_load(busy_second(sampler), 0.75);
}

TEST(environment_is_the_group_under_a_cpuset)
{
	record_container(&box, 2);
	put(V2 "/pods/a/cpuset.cpus.effective", "0-3\n");
	box.process->allowed = "0-3";
	assert_load(busy_second(RECORDED(.target = CPULOAD_TARGET_ENVIRONMENT, .pid = 100)), 0.25);
}

TEST(environment_is_the_machine_under_affinity_alone_or_without_cgroups)
{
	record_container(&box, 2);
	box.process->allowed = "0";
	assert_load(busy_second(RECORDED(.target = CPULOAD_TARGET_ENVIRONMENT, .pid = 100)), 0.75);
	put("proc/1/mountinfo", "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n");
	assert_load(busy_second(RECORDED(.target = CPULOAD_TARGET_ENVIRONMENT, .pid = 100)), 0.75);
}
