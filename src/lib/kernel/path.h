/* Where files come from, how their paths are put together, and what last went wrong with one. */
#pragma once

#include "array.h"
#include "bounds.h"
#include "hot.h"

#include <cpuload.h>

struct failure {
	int error_number;
	struct array path;
};

struct source {
	const char *root; /* NULL for the running system */
	struct failure *failure;
};

struct path {
	size_t length; /* MAX_PATH_BYTES once it has overflowed */
	char text[MAX_PATH_BYTES];
};

/* A process (thread is 0) or one of its threads. Process 0 is "self". */
struct task {
	int32_t pid;
	int32_t thread;
};

struct task_folder {
	char bytes[sizeof("/proc/4294967295/task/4294967295")];
};

/* Without the root. Returns a string in `folder`. */
const char *cl_task_folder(struct task_folder *folder, struct task task);

void cl_path_start(struct path *path, const struct source *source, const char *text);
void cl_path_add(struct path *path, const char *text);
void cl_path_add_bytes(struct path *path, const char *bytes, size_t length);
/* `name` is empty or begins with a slash. */
void cl_path_of_task(struct path *path, const struct source *source, struct task task,
		     const char *name);

/* These record the failure and return its status. */
int cl_fail(const struct source *source, const char *path, int status);
int cl_fail_with_errno(const struct source *source, const char *path, int error_number);
/* These put the root in front. An `error_number` other than 0 overrules `status`. */
int cl_fail_below_root(const struct source *source, const char *name, int status, int error_number);
int cl_fail_at_process(const struct source *source, int32_t pid, int status, int error_number);

void cl_forget_failure(const struct source *source);
/* Whether the read found no such file. */
bool cl_is_absent(const struct source *source, int status);
/* Whether the same read may well work next time, so that nothing can be concluded from it. */
bool cl_is_transient(const struct source *source, int status);
/* For a file that a figure can do without: CPULOAD_OK unless the failure is transient. */
int cl_optional(const struct source *source, int status);
/* For a file that goes with its process or cgroup: turns absence into CPULOAD_EXITED. */
int cl_exited_if_gone(const struct source *source, int status);
