/* Input past these is refused with CPULOAD_TOO_LARGE. docs/figures.md lists them for users. */
#pragma once

enum {
	MAX_CPUS = 8192,           /* the kernel's own greatest NR_CPUS */
	MAX_PID = 4 * 1024 * 1024, /* the kernel's PID_MAX_LIMIT */
	MAX_PATH_BYTES = 4096,     /* with the root in front, and the NUL */
	MAX_LINE_BYTES = 8192,     /* of a line that a figure needs; others are skipped */
	MAX_FILE_BYTES = 64 * 1024 * 1024,
	MAX_CGROUP_DEPTH = 128,
	MAX_CGROUP_MOUNTS = 65536,
};
