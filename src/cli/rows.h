/* The rows of one interval: everything that a format prints. */
#ifndef CLI_ROWS_H
#define CLI_ROWS_H

#include "command.h"
#include "targets.h"

/* A negative number, or empty text, is unavailable. */
struct row {
	const struct watch *watch;
	struct cpuload_reading reading;
	int64_t seq;
	int64_t time_ns;
	int64_t id;
	int64_t pid;
	const char *id_text; /* in place of a number */
	const char *target;
	const char *status;
	const char *limit;
	const char *limit_status;
	const char *limit_cgroup;
	const char *cgroup;
	const char *owner;
	const char *command_line;
	char name[NAME_SIZE];

	/* The summary of a command, in its last row. */
	int64_t elapsed_ns;
	int64_t exit_status;
	double mean_cores;
	double peak_cores;
};

struct interval {
	const struct options *options;
	struct targets *targets;
	const struct command *command;
	int64_t seq;
	int64_t time_ns;
	struct row *rows;
	size_t row_count;
	size_t row_room;
	struct rank *ranks;
	size_t rank_room;
};

const char *row_target_name(const struct options *options);

/* Samples every target, and replaces the rows. */
void interval_take(struct interval *interval);
void interval_free(struct interval *interval);

/* -1 if cpuload was restored meanwhile: the clock may then have stood still or jumped. */
int64_t interval_command_elapsed_ns(const struct interval *interval);

#endif
