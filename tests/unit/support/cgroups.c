#include "cgroups.h"

void mount_cgroup(const char *mount_root, const char *folder, const char *controllers)
{
	static int mounts = 30;
	FILE *file = begin_file("proc/1/mountinfo");

	mounts++;
	fseek(file, 0, SEEK_END);
	fprintf(file, "%d 20 0:%d %s /%s rw,nosuid,nodev shared:9 - ", mounts, mounts, mount_root,
		folder);
	if (controllers)
		fprintf(file, "cgroup cgroup rw,%s\n", controllers);
	else
		fputs("cgroup2 cgroup2 rw,nsdelegate\n", file);
	end_file(file);
	if (!controllers)
		put_in(folder, "cgroup.controllers", "cpuset cpu io memory\n");
}

static void put_v1_group(const struct group *group)
{
	const char *folder = group->folder;

	put_in(folder, "cpu.cfs_quota_us", "%lld\n", group->quota_us ? group->quota_us : -1);
	put_in(folder, "cpu.cfs_period_us", "100000\n");
	put_in(folder, "cpu.stat", "nr_periods %llu\nnr_throttled %llu\nthrottled_time %llu\n",
	       group->periods, group->throttled_periods, group->throttled_us * 1000);
	put_in(folder, "cpuacct.usage", "%llu\n", (group->user_us + group->system_us) * 1000);
	put_in(folder, "cpuacct.usage_user", "%llu\n", group->user_us * 1000);
	put_in(folder, "cpuacct.usage_sys", "%llu\n", group->system_us * 1000);
	put_in(folder, "cpuacct.stat", "user %llu\nsystem %llu\n", group->user_us / 10000,
	       group->system_us / 10000);
}

static void put_v2_group(const struct group *group)
{
	if (group->quota_us)
		put_in(group->folder, "cpu.max", "%lld 100000\n", group->quota_us);
	else
		put_in(group->folder, "cpu.max", "max 100000\n");
	put_in(group->folder, "cgroup.controllers", "cpuset cpu io memory\n");
	put_in(group->folder, "cpu.stat",
	       "usage_usec %llu\nuser_usec %llu\nsystem_usec %llu\ncore_sched.force_idle_usec 0\n"
	       "nr_periods %llu\nnr_throttled %llu\nthrottled_usec %llu\nnr_bursts 0\n",
	       group->user_us + group->system_us, group->user_us, group->system_us, group->periods,
	       group->throttled_periods, group->throttled_us);
}

void put_group(const struct group *group)
{
	if (group->version == 1)
		put_v1_group(group);
	else
		put_v2_group(group);
}

void put_pressure(const char *path, unsigned long long some_us, unsigned long long full_us)
{
	put(path,
	    "some avg10=1.50 avg60=0.25 avg300=0.00 total=%llu\n"
	    "full avg10=0.75 avg60=0.00 avg300=0.00 total=%llu\n",
	    some_us, full_us);
}

void record_container(struct container *container, int version)
{
	bool v1 = version == 1;

	record_machine(8);
	mount_cgroup("/", v1 ? V1 : V2, v1 ? "cpu,cpuacct" : NULL);
	put_group(&(struct group){.folder = v1 ? V1 : V2, .version = version});
	*container = (struct container){
		.process = add_process(100, 1),
		.parent = {.folder = v1 ? V1 "/pods" : V2 "/pods", .version = version},
		.leaf = {.folder = v1 ? V1 "/pods/a" : V2 "/pods/a", .version = version},
	};
	container->process->cgroup = v1 ? "4:memory:/\n3:cpu,cpuacct:/pods/a\n" : "0::/pods/a\n";
	use_cpu(container, 5);
	pass_in(container, 0);
}

void pass_in(const struct container *container, double seconds)
{
	put_group(&container->parent);
	put_group(&container->leaf);
	pass(seconds);
}

void use_cpu(struct container *container, double seconds)
{
	unsigned long long ticks = (unsigned long long)(seconds * 1000) / 10;

	container->process->user += ticks;
	container->leaf.user_us += ticks * 10000;
	container->parent.user_us += ticks * 10000;
}
