/* Finding a process's cgroup among the mounts. */
#include "support/cgroups.h"
#include "support/seam.h"

#include <string.h>

static struct task *task;

static void record_process_in(const char *membership)
{
	record_machine(8);
	task = add_process(100, 1);
	task->cgroup = membership;
	pass(0);
}

/* The group in this folder, and no other, has a quota of 0.5 and uses 0.2 cores. */
static void assert_found_in(const char *folder, int version, const char *path)
{
	struct group group = {.folder = folder, .version = version, .quota_us = 50000};

	put_group(&group);

	struct cpuload_sampler *samplers[] = {
		RECORDED(.pid = 100),
		RECORDED(.target = CPULOAD_TARGET_CGROUP, .pid = 100),
		RECORDED(.target = CPULOAD_TARGET_CGROUP, .cgroup = path),
	};

	task->user += 20;
	group.user_us += 200000;
	put_group(&group);
	pass(1);
	for (int i = 0; i < LENGTH(samplers); i++) {
		assert_load(sample(samplers[i]), 0.4);
		ck_assert_str_eq(cpuload_cgroup_path(samplers[i]), path);
	}
}

static void assert_hidden(void)
{
	struct cpuload_sampler *process = RECORDED(.pid = 100);

	task->user += 200;
	pass(1);

	struct cpuload_reading reading = sample(process);

	assert_load(reading, 0.25);
	assert_status(reading.limit_status, CPULOAD_CGROUP_HIDDEN);
	assert_unavailable(sample(UNSTARTED(.target = CPULOAD_TARGET_CGROUP, .pid = 100)),
			   CPULOAD_CGROUP_HIDDEN);
}

TEST(group_is_below_the_mount_in_the_hosts_namespace)
{
	record_process_in("0::/pods/a\n");
	mount_cgroup("/", V2, NULL);
	assert_found_in(V2 "/pods/a", 2, "/pods/a");
}

TEST(group_is_the_mount_in_a_private_namespace)
{
	record_process_in("0::/\n");
	mount_cgroup("/", V2, NULL);
	assert_found_in(V2, 2, "/");
}

TEST(group_is_the_mount_whose_root_it_is)
{
	record_process_in("3:cpu,cpuacct:/docker/x\n");
	mount_cgroup("/docker/x", V1, "cpu,cpuacct");
	put_group(&(struct group){.folder = V1 "/docker/x", .version = 1, .quota_us = 1000});
	assert_found_in(V1, 1, "/docker/x");
}

TEST(group_below_the_mounts_root_loses_that_prefix)
{
	record_process_in("3:cpu,cpuacct:/docker/x/job\n");
	mount_cgroup("/docker/x", V1, "cpu,cpuacct");
	assert_found_in(V1 "/job", 1, "/docker/x/job");
}

static const char *const elsewhere[] = {"3:cpu,cpuacct:/other\n", "3:cpu,cpuacct:/docker/xy\n",
					"3:cpu,cpuacct:/docker\n"};

TEST_EACH(group_outside_the_mounts_root_leaves_the_cpu_count_with_the_reason, elsewhere)
{
	record_process_in(elsewhere[_i]);
	mount_cgroup("/docker/x", V1, "cpu,cpuacct");
	put_group(&(struct group){.folder = V1, .version = 1, .quota_us = 50000});
	assert_hidden();
}

TEST(group_outside_the_cgroup_namespace_is_hidden)
{
	record_process_in("0::/../sibling\n");
	mount_cgroup("/", V2, NULL);
	put_group(&(struct group){.folder = V2, .version = 2, .quota_us = 50000});
	put_group(&(struct group){.folder = "sys/fs/sibling", .version = 2, .quota_us = 50000});
	assert_hidden();
}

TEST(group_is_hidden_where_nothing_is_mounted)
{
	record_process_in("0::/pods/a\n");
	assert_hidden();
}

TEST(mount_that_shows_the_group_is_chosen_among_several)
{
	record_process_in("0::/pods/a\n");
	mount_cgroup("/system", "mnt/first", NULL);
	mount_cgroup("/pods", "mnt/second", NULL);
	mount_cgroup("/users", "mnt/third", NULL);
	assert_found_in("mnt/second/a", 2, "/pods/a");
}

TEST(ancestor_that_any_mount_shows_is_visible)
{
	record_process_in("0::/pods/a\n");
	mount_cgroup("/pods/a", "mnt/own", NULL);
	mount_cgroup("/", V2, NULL);
	put_group(&(struct group){.folder = "mnt/own", .version = 2});
	put_group(&(struct group){.folder = V2 "/pods/a", .version = 2});
	put_group(&(struct group){.folder = V2 "/pods", .version = 2, .quota_us = 50000});
	assert_near(sample(UNSTARTED(.pid = 100)).capacity, 0.5);
}

/* As container runtimes do when they bind a group over the whole hierarchy. */
TEST(mount_on_top_of_another_is_the_one_that_is_seen)
{
	record_process_in("0::/pods/a\n");
	put("proc/1/mountinfo", "30 20 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n"
				"31 30 0:26 /pods/a /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n");
	assert_found_in(V2, 2, "/pods/a");
}

TEST(colons_and_spaces_belong_to_the_path)
{
	record_process_in("0::/a.slice:rt:b c\n");
	mount_cgroup("/", V2, NULL);
	assert_found_in(V2 "/a.slice:rt:b c", 2, "/a.slice:rt:b c");
}

TEST(controllers_are_matched_as_whole_words)
{
	record_process_in("6:cpuset:/no\n5:name=cpu:/no\n3:cpuacct,cpu:/x\n0::/no\n");
	mount_cgroup("/", V1_CPUSET, "cpuset");
	mount_cgroup("/", "sys/fs/cgroup/named", "name=cpu");
	mount_cgroup("/", "sys/fs/cgroup/unified", NULL);
	mount_cgroup("/", V1, "cpuacct,cpu");
	put(V1_CPUSET "/no/cpuset.effective_cpus", "0-7\n");
	assert_found_in(V1 "/x", 1, "/x");
}

TEST(v2_serves_where_v1_has_only_other_controllers)
{
	record_process_in("4:memory:/no\n1:name=systemd:/no\n0::/x\n");
	mount_cgroup("/", "sys/fs/cgroup/memory", "memory");
	mount_cgroup("/", "sys/fs/cgroup/unified", NULL);
	assert_found_in("sys/fs/cgroup/unified/x", 2, "/x");
}

static const char *const optional_fields[] = {"", " shared:4",
					      " shared:4 master:1 propagate_from:2 unbindable"};

TEST_EACH(mount_may_have_any_number_of_optional_fields, optional_fields)
{
	record_process_in("0::/x\n");
	put("proc/1/mountinfo", "30 20 0:26 / /sys/fs/cgroup rw%s - cgroup2 none rw\n",
	    optional_fields[_i]);
	assert_found_in(V2 "/x", 2, "/x");
}

TEST(escapes_in_the_mount_point_and_root_are_decoded)
{
	record_process_in("0::/my pod\\x2d1/x\n");
	mount_cgroup("/my\\040pod\\134x2d1", "mnt/control\\040groups\\011", NULL);
	assert_found_in("mnt/control groups\t/x", 2, "/my pod\\x2d1/x");
}

TEST(other_mounts_may_look_like_anything)
{
	record_process_in("0::/x\n");
	put("proc/1/mountinfo",
	    "21 20 0:50 / /mnt/c rw - 9p C:\\134 rw,path=C:\\Program Files - cgroup2 x;uid=0\n"
	    "22 20 0:51 / /mnt/cgroup2 rw - tmpfs cgroup2 rw,cpu\n"
	    "23 20 0:52 / /mnt/d rw - tmpfs  rw\n"
	    "24 20 0:53 / /var/lib/layers rw - overlay overlay rw,lowerdir=%0100000d\n",
	    0);
	mount_cgroup("/", V2, NULL);
	assert_found_in(V2 "/x", 2, "/x");
}

TEST(mount_is_found_after_10000_others)
{
	record_process_in("0::/x\n");

	FILE *file = begin_file("proc/1/mountinfo");

	for (int i = 0; i < 10000; i++)
		fprintf(file, "%d 20 0:%d / /run/volumes/%d rw shared:%d - tmpfs tmpfs rw\n",
			100 + i, i, i, i);
	end_file(file);
	mount_cgroup("/", V2, NULL);
	assert_found_in(V2 "/x", 2, "/x");
}

TEST(hierarchy_that_is_mounted_later_is_found)
{
	record_process_in("0::/x\n");

	struct cpuload_sampler *sampler = RECORDED(.pid = 100);

	mount_cgroup("/", V2, NULL);
	put_group(&(struct group){.folder = V2 "/x", .version = 2, .quota_us = 50000});
	pass(1);
	assert_capacity(sample(sampler), 0.5);
}

static int forbid_controller_table(enum call_kind kind, const char *path)
{
	(void)kind;
	ck_assert_ptr_null(strstr(path, "proc/cgroups"));
	return 0;
}

TEST(table_of_controllers_is_never_read)
{
	record_process_in("3:cpu,cpuacct:/x\n");
	mount_cgroup("/", V1, "cpu,cpuacct");
	put("proc/cgroups", "#subsys_name\thierarchy\tnum_cgroups\tenabled\n");
	intercept(forbid_controller_table);
	assert_found_in(V1 "/x", 1, "/x");
}
