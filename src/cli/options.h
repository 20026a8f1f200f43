/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <cpuload.h>
#include <stdbool.h>
#include <stddef.h>

enum format { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV, FORMAT_PROMETHEUS };

enum action { ACTION_WATCH, ACTION_HELP, ACTION_VERSION };

struct options {
	enum action action;
	enum cpuload_target target;

	/* At most one of these is set. */
	int32_t *pids;
	const char *pidfile;
	const char *pattern;
	const char *cgroup;
	char **command;

	size_t pid_count;
	size_t pid_room;
	bool match_command_line;
	bool follow;
	bool metrics;
	bool explain;
	int64_t top;   /* 0 for every row */
	int64_t count; /* 0 for no end */
	int64_t interval_ns;
	enum format format;
	const char *output;
	const char *root;
};

/* Exits on bad usage. */
void options_parse(struct options *options, int argc, char **argv);
void options_free(struct options *options);

/* The target comes from -p, --pidfile or --name. */
bool options_name_processes(const struct options *options);
bool options_list_rows(const struct options *options);

#endif
