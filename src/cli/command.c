#include "command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cadence.h"
#include "message.h"
#include "signals.h"

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

__attribute__((noreturn)) static void run_when_released(int channel, char **argv)
{
	char go;

	if (read(channel, &go, 1) == 1) {
		execvp(argv[0], argv);

		int error = errno;

		send(channel, &error, sizeof(error), MSG_NOSIGNAL);
	}
	_exit(EXIT_CANNOT_RUN);
}

void command_prepare(struct command *command, char **argv)
{
	int ends[2];

	*command = (struct command){.program = argv[0]};
	if (prctl(PR_SET_CHILD_SUBREAPER, 1) < 0 ||
	    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0 ||
	    (command->pid = fork()) < 0)
		fail(EXIT_FAILURE, "cannot start %s: %s", argv[0], strerror(errno));
	if (command->pid == 0) {
		close(ends[0]);
		run_when_released(ends[1], argv);
	}
	close(ends[1]);
	command->channel = ends[0];
}

void command_release(struct command *command)
{
	int error = 0;

	command->started_ns = now_ns(CLOCK_MONOTONIC);
	send(command->channel, "", 1, MSG_NOSIGNAL);
	/* A successful exec closes the other end. */
	while (read(command->channel, &error, sizeof(error)) < 0 && errno == EINTR)
		continue;
	close(command->channel);
	if (error)
		fail(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s: %s",
		     command->program, strerror(error));
}

static void record_end(struct command *command, const siginfo_t *child)
{
	signals_forget_command();
	command->ended = true;
	command->elapsed_ns = now_ns(CLOCK_MONOTONIC) - command->started_ns;
	command->signal = child->si_code == CLD_EXITED ? 0 : child->si_status;
	command->exit_status = child->si_status + (command->signal ? EXIT_SIGNAL_BASE : 0);
}

bool command_reap(struct command *command)
{
	for (;;) {
		siginfo_t child = {0};

		if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) < 0 || !child.si_pid)
			return command->ended;
		if (child.si_pid == command->pid)
			record_end(command, &child);
		waitpid(child.si_pid, NULL, WNOHANG);
	}
}
