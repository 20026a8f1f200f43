#pragma once

#include "discards.h"
#include "targets/target.h"

struct cpuload_sampler {
	const struct target *target;
	uint32_t flags;
	int32_t pid;
	struct array root; /* texts, empty for none */
	struct array cgroup;

	/* The last sample that was committed. */
	struct moment previous;
	bool has_previous;
	bool has_rows;

	/* The end of the last window, with or without a figure. */
	int64_t window_end_ns;
	bool has_window_end;

	/* Of the last reading. */
	const char *failed_path;
	const char *limit_path;
	const char *cgroup_path;

	struct failure failure;
	struct limits limits;
	struct discards discards;
	_Alignas(max_align_t) char state[];
};

/* These are called inside the gate. */
void cl_sample(struct cpuload_sampler *sampler, struct report *report);
int cl_reset(struct cpuload_sampler *sampler);
void cl_inspect_row(struct cpuload_sampler *sampler, uint32_t index, uint32_t flags,
		    struct report *report);
int cl_read_name(struct cpuload_sampler *sampler, int32_t id, char *name, size_t size);

/* Makes the report's texts those of the sampler, and adds the errno. */
void cl_keep_texts(struct cpuload_sampler *sampler, struct report *report, bool failed);
