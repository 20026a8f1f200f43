/* Sets of CPUs: the online ones, and a thread's affinity. */
#pragma once

#include "file.h"

enum { MASK_WORD_BITS = 8 * sizeof(unsigned long) };

/* Only the first `length` words count, so that a small machine never touches the rest. */
struct cpu_mask {
	size_t length;
	unsigned long words[MAX_CPUS / MASK_WORD_BITS];
};

uint32_t cl_mask_count(const struct cpu_mask *mask);
void cl_mask_unite(struct cpu_mask *mask, const struct cpu_mask *other);
void cl_mask_intersect(struct cpu_mask *mask, const struct cpu_mask *other);
/* A line_visitor for a list such as "0-3,8"; the state is a cpu_mask. */
int cl_visit_cpu_list(void *state, const struct line *line);

/* Empty if neither /sys nor /proc/stat can say. */
int cl_read_online_cpus(const struct source *source, struct cpu_mask *mask);
/* Online CPUs only. `thread` is an id in the caller's PID namespace. */
int cl_get_affinity(const struct source *source, int32_t thread, struct cpu_mask *mask);
/* From the status file, which may name offline CPUs. Empty if it has no such line. */
int cl_read_affinity(const struct source *source, struct task task, struct cpu_mask *mask);
