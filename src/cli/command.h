/* The process behind `-- COMMAND`. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct command {
	const char *program;
	pid_t pid;
	int channel; /* to the child, until it has run the program */
	int64_t started_ns;
	bool ended;

	/* Once it has ended. */
	int64_t elapsed_ns;
	int exit_status; /* 128 + signal if it was killed */
	int signal;      /* 0 if it was not */
};

/* Forks, and holds the child so that a baseline can be taken. It ends if cpuload exits. */
void command_prepare(struct command *command, char **argv);
/* Exits as a shell does, with 127 or 126, if the program cannot be run. */
void command_release(struct command *command);
/* Reaps every child that has exited, orphans included. Returns command->ended. */
bool command_reap(struct command *command);

#endif
