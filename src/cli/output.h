/* Where rows go. A file only ever holds whole intervals. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdbool.h>
#include <sys/types.h>

#include "text.h"

enum output_state { OUTPUT_OPEN, OUTPUT_ABANDONED /* nobody reads it */, OUTPUT_FAILED };

struct output {
	enum output_state state;
	const char *name; /* for messages */
	int fd;           /* -1 while the next write is to replace the file */
	bool is_pipe;

	/* For a regular file. */
	char *path;
	mode_t mode;
	uid_t owner;
	gid_t group;
	bool always_replace;
	off_t whole_length;
};

void output_use_stream(struct output *output, int fd);
/*
 * Exits if the file cannot be written. An existing one stays until the first write has succeeded;
 * later writes add to that, or with `always_replace` take its place in one step.
 */
void output_use_file(struct output *output, const char *path, bool always_replace);
/* Reports its own failure, and does nothing after one. */
void output_write(struct output *output, const struct text *text);
void output_close(struct output *output);

#endif
