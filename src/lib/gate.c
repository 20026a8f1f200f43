#include "gate.h"

#include "cancellation.h"
#include "hot.h"

/* Not a pthread_rwlock_t: by default its readers can starve a writer for good. */
static struct {
	pthread_mutex_t lock;
	pthread_cond_t changed;
	unsigned inside;
	bool closed;
	unsigned forks;
} gate = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static void wait_for_change(void)
{
	int cancellation = hold_cancellation();

	pthread_cond_wait(&gate.changed, &gate.lock);
	release_cancellation(cancellation);
}

static void lock_when_open(void)
{
	pthread_mutex_lock(&gate.lock);
	while (gate.closed)
		wait_for_change();
}

HOT void cl_gate_enter(void)
{
	lock_when_open();
	gate.inside++;
	pthread_mutex_unlock(&gate.lock);
}

HOT void cl_gate_leave(void)
{
	pthread_mutex_lock(&gate.lock);
	if (!--gate.inside && gate.closed)
		pthread_cond_broadcast(&gate.changed);
	pthread_mutex_unlock(&gate.lock);
}

void cl_gate_close(void)
{
	lock_when_open();
	gate.closed = true;
	while (gate.inside)
		wait_for_change();
	pthread_mutex_unlock(&gate.lock);
}

bool cl_gate_close_if_idle(void)
{
	if (pthread_mutex_trylock(&gate.lock))
		return false;

	bool idle = !gate.inside && !gate.closed;
	gate.closed |= idle;
	pthread_mutex_unlock(&gate.lock);
	return idle;
}

void cl_gate_open(void)
{
	pthread_mutex_lock(&gate.lock);
	gate.closed = false;
	pthread_cond_broadcast(&gate.changed);
	pthread_mutex_unlock(&gate.lock);
}

unsigned cl_gate_forks(void)
{
	return gate.forks;
}

static void before_fork(void)
{
	cl_gate_close();
	pthread_mutex_lock(&gate.lock);
}

static void after_fork_in_parent(void)
{
	pthread_mutex_unlock(&gate.lock);
	cl_gate_open();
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
