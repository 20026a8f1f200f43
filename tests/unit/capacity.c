/* What a recorded process or cgroup may use, on a machine of 8 CPUs. */
#include "support/cgroups.h"
#include "support/seam.h"

#include <errno.h>

static struct container box;

/* Each test runs on cgroup v1 and v2. */
#define TEST_BOTH(name) TEST_TIMES(name, 2)
#define CGROUP_VERSION (_i + 1)

static struct cpuload_reading second_at(struct cpuload_sampler *sampler, double cores)
{
	use_cpu(&box, cores);
	pass_in(&box, 1);
	return sample(sampler);
}

static void assert_limit_of(struct cpuload_config config, double capacity, int32_t limit,
			    const char *path)
{
	config.root = recording_root();
	pass_in(&box, 0);

	struct cpuload_sampler *sampler = take_baseline(open_sampler(config));
	struct cpuload_reading reading = second_at(sampler, 0.2);

	assert_capacity(reading, capacity);
	assert_near(reading.load, 0.2 / capacity);
	assert_status(reading.limit_status, CPULOAD_OK);
	ck_assert_int_eq(reading.limit, limit);
	ck_assert_str_eq(cpuload_limit_path(sampler), path);
	ck_assert_str_eq(cpuload_cgroup_path(sampler), "/pods/a");
}

static void assert_process_limit(double capacity, int32_t limit, const char *path)
{
	assert_limit_of((struct cpuload_config){.pid = 100}, capacity, limit, path);
	assert_limit_of((struct cpuload_config){.target = CPULOAD_TARGET_TREE, .pid = 100},
			capacity, limit, path);
}

static void assert_limit(double capacity, int32_t limit, const char *path)
{
	assert_process_limit(capacity, limit, path);
	assert_limit_of((struct cpuload_config){.target = CPULOAD_TARGET_CGROUP, .pid = 100},
			capacity, limit, path);
	assert_limit_of(
		(struct cpuload_config){.target = CPULOAD_TARGET_CGROUP, .cgroup = "/pods/a"},
		capacity, limit, path);
}

TEST_BOTH(quota_may_be_a_fraction_of_a_cpu)
{
	record_container(&box, CGROUP_VERSION);
	box.leaf.quota_us = 25000;
	assert_limit(0.25, CPULOAD_LIMIT_QUOTA, "/pods/a");
}

TEST_BOTH(quota_is_divided_by_its_own_period)
{
	record_container(&box, CGROUP_VERSION);

	struct cpuload_sampler *sampler = RECORDED(.pid = 100);

	put(V2 "/pods/a/cpu.max", "30000 20000\n");
	put(V1 "/pods/a/cpu.cfs_quota_us", "30000\n");
	put(V1 "/pods/a/cpu.cfs_period_us", "20000\n");
	pass(1);
	assert_capacity(sample(sampler), 1.5);
}

TEST_BOTH(no_quota_leaves_every_cpu)
{
	record_container(&box, CGROUP_VERSION);
	assert_limit(8, CPULOAD_LIMIT_CPUS, "");
}

TEST_BOTH(group_without_cpu_files_has_no_limit)
{
	record_container(&box, CGROUP_VERSION);
	drop("sys/fs/cgroup");
	put_in(box.leaf.folder, "cgroup.procs", "100\n");

	struct cpuload_sampler *sampler = RECORDED(.pid = 100);

	pass(1);

	struct cpuload_reading reading = sample(sampler);

	assert_capacity(reading, 8);
	assert_status(reading.limit_status, CPULOAD_OK);
}

TEST_BOTH(quota_above_the_cpus_does_not_raise_capacity)
{
	record_container(&box, CGROUP_VERSION);
	box.leaf.quota_us = 1600000;
	assert_limit(8, CPULOAD_LIMIT_CPUS, "");
}

TEST_BOTH(quota_of_an_ancestor_binds)
{
	record_container(&box, CGROUP_VERSION);
	box.parent.quota_us = 50000;
	assert_limit(0.5, CPULOAD_LIMIT_QUOTA, "/pods");
}

TEST_BOTH(tightest_quota_on_the_way_up_binds)
{
	record_container(&box, CGROUP_VERSION);
	box.parent.quota_us = 50000;
	box.leaf.quota_us = 200000;
	assert_limit(0.5, CPULOAD_LIMIT_QUOTA, "/pods");
	box.parent.quota_us = 300000;
	assert_limit(2, CPULOAD_LIMIT_QUOTA, "/pods/a");
}

TEST_BOTH(weight_is_no_limit)
{
	record_container(&box, CGROUP_VERSION);
	put_in(box.leaf.folder, "cpu.weight", "1\n");
	put_in(box.leaf.folder, "cpu.shares", "2\n");
	assert_limit(8, CPULOAD_LIMIT_CPUS, "");
}

TEST(affinity_to_one_cpu_is_a_capacity_of_one)
{
	record_container(&box, 2);
	box.process->allowed = "5";
	assert_process_limit(1, CPULOAD_LIMIT_AFFINITY, "");
}

TEST(pinned_main_thread_does_not_limit_free_workers)
{
	record_container(&box, 2);
	box.process->allowed = "5";
	add_thread(box.process, 101);
	assert_process_limit(8, CPULOAD_LIMIT_CPUS, "");
}

TEST(mask_of_a_main_thread_that_exited_is_no_capacity)
{
	record_container(&box, 2);
	box.process->state = 'Z';
	add_thread(box.process, 101)->allowed = "1,4";
	assert_process_limit(2, CPULOAD_LIMIT_AFFINITY, "");
}

TEST(affinity_is_the_union_over_threads)
{
	record_container(&box, 2);
	box.process->allowed = "0-1";
	add_thread(box.process, 101)->allowed = "1,4";
	add_thread(box.process, 102)->allowed = "4,6-7";
	assert_process_limit(5, CPULOAD_LIMIT_AFFINITY, "");
}

TEST(allowed_cpus_that_are_offline_are_no_capacity)
{
	record_container(&box, 2);
	box.process->allowed = "0-63";
	assert_process_limit(8, CPULOAD_LIMIT_CPUS, "");
	box.process->allowed = "6-9";
	assert_process_limit(2, CPULOAD_LIMIT_AFFINITY, "");
}

TEST(lesser_of_affinity_and_quota_binds)
{
	record_container(&box, 2);
	box.process->allowed = "0-1";
	box.leaf.quota_us = 300000;
	assert_process_limit(2, CPULOAD_LIMIT_AFFINITY, "");
	box.leaf.quota_us = 150000;
	assert_process_limit(1.5, CPULOAD_LIMIT_QUOTA, "/pods/a");
}

TEST_BOTH(cpuset_limits_its_group_and_is_named)
{
	record_container(&box, CGROUP_VERSION);
	box.process->allowed = "2-3,7";
	if (CGROUP_VERSION == 1) {
		box.process->cgroup = "5:cpuset:/pods/a\n3:cpu,cpuacct:/pods/a\n";
		mount_cgroup("/", V1_CPUSET, "cpuset");
		put(V1_CPUSET "/cpuset.effective_cpus", "0-7\n");
		put(V1_CPUSET "/pods/cpuset.effective_cpus", "0-7\n");
		put(V1_CPUSET "/pods/a/cpuset.effective_cpus", "2-3,7\n");
		put(V1_CPUSET "/pods/a/cpuset.cpus", "2-3,7\n");
	} else {
		put(V2 "/cpuset.cpus.effective", "0-7\n");
		put(V2 "/pods/cpuset.cpus.effective", "0-7\n");
		put(V2 "/pods/a/cpuset.cpus.effective", "2-3,7\n");
	}
	assert_limit(3, CPULOAD_LIMIT_CPUSET, "/pods/a");
}

TEST(cpuset_of_an_ancestor_limits_a_group_without_the_controller)
{
	record_container(&box, 2);
	box.process->allowed = "0-1";
	put(V2 "/cpuset.cpus.effective", "0-7\n");
	put(V2 "/pods/cpuset.cpus.effective", "0-1\n");
	assert_limit(2, CPULOAD_LIMIT_CPUSET, "/pods");
}

TEST(online_cpus_come_from_proc_stat_where_sys_is_missing)
{
	record_container(&box, 2);
	drop("sys/devices");
	assert_limit(8, CPULOAD_LIMIT_CPUS, "");
}

TEST_BOTH(changed_quota_applies_to_the_window_that_ends_under_it)
{
	record_container(&box, CGROUP_VERSION);

	struct cpuload_sampler *sampler = RECORDED(.pid = 100);

	assert_load(second_at(sampler, 0.4), 0.05);
	box.leaf.quota_us = 50000;
	assert_load(second_at(sampler, 0.4), 0.8);
	box.leaf.quota_us = 0;
	assert_load(second_at(sampler, 0.4), 0.05);
}

TEST_BOTH(process_that_moves_takes_the_limit_of_its_new_group)
{
	record_container(&box, CGROUP_VERSION);
	box.leaf.quota_us = 50000;
	box.parent.quota_us = 200000;

	struct cpuload_sampler *sampler = RECORDED(.pid = 100);

	assert_load(second_at(sampler, 0.4), 0.8);
	box.process->cgroup = CGROUP_VERSION == 1 ? "3:cpu,cpuacct:/pods\n" : "0::/pods\n";
	assert_load(second_at(sampler, 0.4), 0.2);
	ck_assert_str_eq(cpuload_cgroup_path(sampler), "/pods");
}

TEST_BOTH(burst_over_a_quota_is_clamped_and_not_implausible)
{
	record_container(&box, CGROUP_VERSION);
	box.leaf.quota_us = 25000;

	struct cpuload_reading reading = second_at(RECORDED(.pid = 100), 3);

	assert_load(reading, 1);
	assert_near(reading.cores, 3);
}

TEST(limit_that_cannot_be_read_leaves_the_cpu_count_and_says_so)
{
	record_container(&box, 2);
	box.leaf.quota_us = 25000;

	struct cpuload_sampler *sampler = RECORDED(.pid = 100);

	fail_calls(CALL_OPEN, "pods/a/cpu.max", EACCES);

	struct cpuload_reading reading = second_at(sampler, 0.2);

	assert_capacity(reading, 8);
	assert_status(reading.limit_status, CPULOAD_DENIED);
	ck_assert_int_eq(reading.error_number, EACCES);
	ck_assert_int_eq(reading.limit, CPULOAD_LIMIT_CPUS);
	ck_assert_str_eq(cpuload_failed_path(sampler), rooted(V2 "/pods/a/cpu.max"));
	intercept(NULL);
	assert_load(second_at(sampler, 0.2), 0.8);
}

static const char *const bad_quotas[] = {"",
					 "\n",
					 "lots\n",
					 "50000 0\n",
					 "0 100000\n",
					 "-5 100000\n",
					 "99999999999999999999999 100000\n"};

TEST_EACH(malformed_quota_leaves_the_cpu_count_and_says_so, bad_quotas)
{
	record_container(&box, 2);

	struct cpuload_sampler *sampler = RECORDED(.pid = 100);

	put(V2 "/pods/a/cpu.max", "%s", bad_quotas[_i]);
	pass(1);

	struct cpuload_reading reading = sample(sampler);

	assert_capacity(reading, 8);
	assert_status(reading.limit_status, CPULOAD_MALFORMED);
	ck_assert_str_eq(cpuload_failed_path(sampler), rooted(V2 "/pods/a/cpu.max"));
}
