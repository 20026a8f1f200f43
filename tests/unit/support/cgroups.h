/* The cgroup mounts and groups of a recording. */
#pragma once

#include "tasks.h"

#define V2 "sys/fs/cgroup"
#define V1 "sys/fs/cgroup/cpu,cpuacct"
#define V1_CPU "sys/fs/cgroup/cpu"
#define V1_CPUACCT "sys/fs/cgroup/cpuacct"
#define V1_CPUSET "sys/fs/cgroup/cpuset"

struct group {
	const char *folder;
	int version;
	long long quota_us; /* of a period of 100 ms; 0 for none */
	unsigned long long user_us;
	unsigned long long system_us;
	unsigned long long periods;
	unsigned long long throttled_periods;
	unsigned long long throttled_us;
};

/* Adds a line to the mount table. No controllers means v2. */
void mount_cgroup(const char *mount_root, const char *folder, const char *controllers);
void put_group(const struct group *group);
void put_pressure(const char *path, unsigned long long some_us, unsigned long long full_us);

/* Eight CPUs, one hierarchy of this version, and process 100 in /pods/a, without limits. */
struct container {
	struct task *process;
	struct group parent;
	struct group leaf;
};

void record_container(struct container *container, int version);
/* Writes the groups, and lets time pass. */
void pass_in(const struct container *container, double seconds);
/* CPU time that the process uses, and that its groups account for. */
void use_cpu(struct container *container, double seconds);
