/* Real work, and the truth about it from clocks that the test reads itself. */
#pragma once

#include "readings.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/types.h>
#include <time.h>

/* A process's clock, read from elsewhere, lags by up to a scheduler tick for each CPU. */
#define CLOCK_LAG 0.025

double seconds_on(clockid_t clock);
clockid_t clock_of(pid_t pid);
void nap_ms(long milliseconds);
/* Spins until this thread has had that much CPU time, however long it takes. */
void burn_ms(long milliseconds);

/*
 * A sample between two readings of the clocks. However the test is preempted, the library read
 * something between them, so two of these bound the true figure.
 */
struct bracket {
	double wall_before;
	double cpu_before;
	struct cpuload_reading reading;
	double cpu_after;
	double wall_after;
};

struct bracket bracket_sample(struct cpuload_sampler *sampler, clockid_t clock);
/* `slack` is in CPU seconds. */
void assert_true_cores(double cores, const struct bracket *start, const struct bracket *end,
		       double slack);
/* Burns 30 ms between two samples, and checks the second against this process's clock. */
void assert_next_window_is_true(struct cpuload_sampler *sampler);
/* The CPU seconds in a good window. */
double used_seconds(struct cpuload_reading reading);

/* Runs `body` in a child, which then exits with 0. Check kills what outlives a test. */
pid_t spawn(void (*body)(void));
/* Zeroed memory that later children write to as well. */
void *share_memory(size_t size);
void spin_forever(void);
void sleep_forever(void);
void assert_exits_cleanly(pid_t pid);
void kill_and_reap(pid_t pid);
/* Waits until /proc/PID/stat shows this state. */
void await_state(pid_t pid, char state);

/* A thread that sleeps but for the work that it is given. */
struct worker {
	pthread_t thread;
	pid_t id;
	clockid_t clock;
	long work_ms;
	sem_t wanted;
	sem_t done;
};

void start_worker(struct worker *worker);
void work_ms(struct worker *worker, long milliseconds);
/* Returns once the thread has left /proc. */
void stop_worker(struct worker *worker);

int count_descriptors(void);
