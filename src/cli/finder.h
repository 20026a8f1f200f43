/* Finds and describes processes by name, through libproc2. */
#ifndef CLI_FINDER_H
#define CLI_FINDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct finder;

struct match {
	int32_t pid;
	bool claimed; /* for the caller; starts false */
};

struct description {
	const char *owner;
	const char *command_line;
};

/* Exits if the pattern is bad or libproc2 cannot be used. */
struct finder *finder_new(const char *pattern, bool match_command_line);
/* Accepts NULL. */
void finder_free(struct finder *finder);

/* The live matches in order of PID, valid until the next search. */
struct match *finder_search(struct finder *finder, size_t *count);
/* Among the last search's matches; NULL if it is not one. */
struct match *finder_match_of(const struct finder *finder, int32_t pid);
/* Valid until the next call on the finder. Both are empty if the process has gone. */
struct description finder_describe(struct finder *finder, int32_t pid);

#endif
