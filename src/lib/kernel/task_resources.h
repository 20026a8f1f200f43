/* What a process or thread holds and has used, besides CPU time. What a file lacks is -1. */
#pragma once

#include "path.h"

struct task_status {
	int64_t resident_bytes;
	int64_t virtual_bytes;
	int64_t voluntary_switches; /* of one thread, even in the process's own file */
	int64_t involuntary_switches;
};

struct task_io {
	int64_t read_bytes;
	int64_t written_bytes;
	int64_t storage_read_bytes;
	int64_t storage_written_bytes;
};

int cl_read_task_status(const struct source *source, struct task task, struct task_status *status);
int cl_read_task_io(const struct source *source, struct task task, struct task_io *io);
/* `is_caller` leaves out the descriptor that the counting takes. */
int cl_count_descriptors(const struct source *source, struct task task, bool is_caller,
			 int64_t *count);
int cl_read_descriptor_limit(const struct source *source, struct task task, int64_t *limit);
