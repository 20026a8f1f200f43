/* /proc/PID/cgroup */
#pragma once

#include "path.h"

/* Three cgroup v1 controllers, which may share a mount, and cgroup v2. */
enum hierarchy { V1_CPU, V1_CPUACCT, V1_CPUSET, V2, HIERARCHY_COUNT };

/* A path in each hierarchy; empty where there is none. */
struct membership {
	struct array paths[HIERARCHY_COUNT];
	bool is_of_live_task; /* false where the file cannot tell */
};

/* A controller that no v1 hierarchy has taken is in v2. */
static inline enum hierarchy hierarchy_of(const struct membership *membership,
					  enum hierarchy controller)
{
	return membership->paths[controller].count ? controller : V2;
}

/* The v1 controllers in a list such as "rw,cpu,cpuacct", as bits. */
unsigned cl_controllers_in(const char *list, size_t length);

int cl_read_membership(const struct source *source, struct task task,
		       struct membership *membership);
void cl_membership_clear(struct membership *membership);
void cl_membership_free(struct membership *membership);
