#include "gate.h"

#include <pthread.h>

/* Not a pthread_rwlock_t: by default its readers can starve a writer for good. */
static struct {
	pthread_mutex_t lock;
	pthread_cond_t changed;
	unsigned inside;
	bool closed;
	unsigned forks;
	int closed_for_fork;
} gate = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static int forbid_cancellation(void)
{
	int previous;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &previous);
	return previous;
}

static void lock_when_open(void)
{
	pthread_mutex_lock(&gate.lock);
	while (gate.closed)
		pthread_cond_wait(&gate.changed, &gate.lock);
}

int cl_gate_enter(void)
{
	int entered = forbid_cancellation();

	lock_when_open();
	gate.inside++;
	pthread_mutex_unlock(&gate.lock);
	return entered;
}

void cl_gate_leave(int entered)
{
	pthread_mutex_lock(&gate.lock);
	if (!--gate.inside && gate.closed)
		pthread_cond_broadcast(&gate.changed);
	pthread_mutex_unlock(&gate.lock);
	pthread_setcancelstate(entered, NULL);
}

int cl_gate_close(void)
{
	int closed = forbid_cancellation();

	lock_when_open();
	gate.closed = true;
	while (gate.inside)
		pthread_cond_wait(&gate.changed, &gate.lock);
	pthread_mutex_unlock(&gate.lock);
	return closed;
}

bool cl_gate_close_if_idle(int *closed)
{
	if (pthread_mutex_trylock(&gate.lock))
		return false;

	bool idle = !gate.inside && !gate.closed;
	if (idle) {
		gate.closed = true;
		*closed = forbid_cancellation();
	}
	pthread_mutex_unlock(&gate.lock);
	return idle;
}

void cl_gate_open(int closed)
{
	pthread_mutex_lock(&gate.lock);
	gate.closed = false;
	pthread_cond_broadcast(&gate.changed);
	pthread_mutex_unlock(&gate.lock);
	pthread_setcancelstate(closed, NULL);
}

unsigned cl_gate_forks(void)
{
	return gate.forks;
}

static void before_fork(void)
{
	gate.closed_for_fork = cl_gate_close();
	pthread_mutex_lock(&gate.lock);
}

static void after_fork_in_parent(void)
{
	pthread_mutex_unlock(&gate.lock);
	cl_gate_open(gate.closed_for_fork);
}

static void after_fork_in_child(void)
{
	/* The threads that were waiting do not exist here. */
	pthread_cond_init(&gate.changed, NULL);
	gate.forks++;
	after_fork_in_parent();
}

__attribute__((constructor)) static void guard_forks(void)
{
	pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
