/* Small facts about the kernel as a whole. */
#pragma once

#include "path.h"

/* A hash of the boot id, or 0 where /proc hides it. */
int cl_read_boot_id(const struct source *source, uint64_t *boot_id);
/* How far the caller's time namespace shifts CLOCK_BOOTTIME. Left as it is if /proc cannot say. */
int cl_read_boot_offset(const struct source *source, int64_t *offset_ns);
/* Whether the root holds a mounted /proc, rather than a recording. */
int cl_has_real_proc(const struct source *source, bool *is_real);
/* The number of threads on the machine. */
int cl_read_task_count(const struct source *source, uint64_t *count);
