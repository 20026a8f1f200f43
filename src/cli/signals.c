#include "signals.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>

#include "number.h"

static volatile sig_atomic_t command_pid;
static volatile sig_atomic_t stop_requested;
static volatile sig_atomic_t child_changed;
static sigset_t waking_signals;

static void on_signal(int number, siginfo_t *info, void *context)
{
	/* The terminal sends these to the whole group, so the command has them already. */
	bool from_keyboard = info->si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
	int error = errno;

	(void)context;
	if (number == SIGCHLD)
		child_changed = 1;
	else if (!command_pid)
		stop_requested = 1;
	else if (!from_keyboard)
		kill(command_pid, number);
	errno = error;
}

/* Without SA_RESTART, so that a write to a full pipe does not outlast a request to stop. */
static void catch_signal(int number)
{
	struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};

	sigaction(number, &action, NULL);
	sigaddset(&waking_signals, number);
}

static bool is_ignored(int number)
{
	struct sigaction action;

	return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void signals_catch(pid_t command)
{
	command_pid = command;
	sigemptyset(&waking_signals);
	/* Writes then fail with EPIPE or EFBIG, and the output can be left whole. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	catch_signal(SIGINT);
	catch_signal(SIGTERM);
	if (!is_ignored(SIGHUP)) /* nohup */
		catch_signal(SIGHUP);
	if (command) {
		catch_signal(SIGQUIT);
		catch_signal(SIGUSR1);
		catch_signal(SIGUSR2);
		catch_signal(SIGALRM);
		catch_signal(SIGCHLD);
	}
	sigprocmask(SIG_UNBLOCK, &waking_signals, NULL);
}

void signals_forget_command(void)
{
	command_pid = 0;
}

bool signals_stop_requested(void)
{
	return stop_requested;
}

/* The timeout is relative: a restore resumes what was left of it, whatever the clock now says. */
enum wakeup signals_sleep(int64_t duration_ns, int output_fd)
{
	struct timespec duration = {.tv_sec = duration_ns / NS_PER_SECOND,
				    .tv_nsec = duration_ns % NS_PER_SECOND};
	struct pollfd output = {.fd = output_fd};
	enum wakeup wakeup = WAKEUP_OTHER;
	sigset_t usual;
	int ready = -1;

	sigprocmask(SIG_BLOCK, &waking_signals, &usual);
	if (!stop_requested && !child_changed)
		ready = ppoll(&output, 1, &duration, &usual);
	if (stop_requested)
		wakeup = WAKEUP_STOP;
	else if (child_changed)
		wakeup = WAKEUP_CHILD;
	else if (ready >= 0)
		wakeup = ready ? WAKEUP_HANGUP : WAKEUP_TIME;
	child_changed = 0;
	sigprocmask(SIG_SETMASK, &usual, NULL);
	return wakeup;
}
