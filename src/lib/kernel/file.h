/* The only code that opens a file. Everything returns a cpuload status. */
#pragma once

#include "path.h"

#include <sys/stat.h>

/* What a visitor returns besides a failure. Stopping early saves the read() that finds the end. */
enum { VISIT_MORE = CPULOAD_OK, VISIT_DONE = -1 };

struct line {
	char *text; /* ends in a NUL instead of the newline */
	size_t length;
	bool cut; /* only the start of a line over MAX_LINE_BYTES */
};

typedef int (*line_visitor)(void *state, const struct line *line);

struct read_request {
	line_visitor visit;
	void *state;
	bool must_finish;   /* an end before VISIT_DONE means that the file is malformed */
	uint64_t *identity; /* if not NULL, is set to a hash of the file's device and inode */
};

int cl_read_file(const struct source *source, const struct path *path,
		 const struct read_request *request);
/* Visits lines until VISIT_DONE or the end. */
int cl_read_lines(const struct source *source, const struct path *path, line_visitor visit,
		  void *state);
/* Visits lines until VISIT_DONE, which must come. */
int cl_find_line(const struct source *source, const struct path *path, line_visitor visit,
		 void *state);
/* A line_visitor for a line that begins with a number; the state is a uint64_t. */
int cl_visit_number(void *state, const struct line *line);

/* Visits the entries of a folder that are named by a number. */
typedef int (*id_visitor)(void *state, int32_t id, uint64_t inode);
int cl_list_ids(const struct source *source, const struct path *path, id_visitor visit,
		void *state);

int cl_stat(const struct source *source, const struct path *path, struct stat *about);
/* The same for a short path outside any root. A struct path would touch one more page. */
bool cl_try_stat(const char *path, struct stat *about);
/* Whether the path is on a proc or cgroup file system, rather than in a recording. */
int cl_is_kernel_file(const struct source *source, const struct path *path, bool *is_kernel);
