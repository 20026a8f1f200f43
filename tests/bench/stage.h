/* Sets a scene up. All but the cgroups ends with the PID and mount namespaces that it runs in. */
#pragma once

#include "scene.h"

#include <stdint.h>

int64_t now_ns(void);

void make_cgroups(int depth);
void remove_cgroups(int depth);
/* The folder at a depth from 0 (the root), in the hierarchy of "cpu" or "cpuacct". */
const char *cgroup_folder(const char *controller, int depth);
bool has_cgroup_v1(void);

/* Returns the PID of the target. */
int set_stage(const struct scene *scene);
/* Lets the counters of a made-up /proc/stat catch up with the clock. */
void advance_stage(const struct scene *scene);
