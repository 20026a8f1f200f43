/* Live trees, and the children of a subreaper. */
#include "support/live.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Reaped time may come in ticks, rounded down for user and for system time, at both ends. */
#define TICK_ROUNDING 0.041

static double reaped_seconds(void)
{
	struct rusage usage;

	getrusage(RUSAGE_CHILDREN, &usage);
	return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
	       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void live_40_ms(void)
{
	burn_ms(40);
}

static void leave_an_orphan(void)
{
	spawn(live_40_ms);
}

static void run_children_and_orphans(void)
{
	for (int i = 0; i < 4; i++) {
		assert_exits_cleanly(spawn(live_40_ms));
		assert_exits_cleanly(spawn(leave_an_orphan));
	}
}

/* Samples until every descendant has been reaped, and adds up the windows. */
static double watch_to_the_end(struct cpuload_sampler *sampler)
{
	double sum = 0;

	for (pid_t reaped = 0; reaped >= 0;) {
		while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0)
			continue;
		nap_ms(21);
		sum += used_seconds(sample(sampler));
	}
	return sum;
}

TEST(subreaper_counts_short_lives_and_orphans_once_and_not_itself)
{
	ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);

	struct cpuload_sampler *sampler = STARTED(.target = CPULOAD_TARGET_CHILDREN);

	burn_ms(100);
	spawn(run_children_and_orphans);

	double sum = watch_to_the_end(sampler);

	ck_assert_double_ge(reaped_seconds(), 8 * 0.04);
	ck_assert_double_eq_tol(sum, reaped_seconds(), TICK_ROUNDING);
	ck_assert_double_eq_tol(sample(sampler).cpu_seconds, reaped_seconds(), TICK_ROUNDING);
}

TEST(tree_counts_itself_and_its_short_lived_descendants_once)
{
	ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);

	struct cpuload_sampler *sampler = SAMPLER(.target = CPULOAD_TARGET_TREE);
	struct bracket start = bracket_sample(sampler, CLOCK_PROCESS_CPUTIME_ID);

	burn_ms(100);
	spawn(run_children_and_orphans);

	double sum = watch_to_the_end(sampler);
	double own = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - start.cpu_before;

	assert_between(sum - reaped_seconds(), 0.1 - TICK_ROUNDING, own + TICK_ROUNDING);
}

TEST(children_outlive_the_process_that_gave_their_capacity)
{
	pid_t pid = spawn(sleep_forever);
	struct cpuload_sampler *sampler = STARTED(.target = CPULOAD_TARGET_CHILDREN, .pid = pid);

	kill_and_reap(pid);
	assert_exits_cleanly(spawn(live_40_ms));
	nap_ms(1001);

	struct cpuload_reading reading = sample(sampler);

	assert_capacity(reading, sample(SAMPLER(.pid = 0)).capacity);
	ck_assert_double_eq_tol(reading.cpu_seconds, reaped_seconds(), TICK_ROUNDING);
}

static void *fork_from_here(void *pid)
{
	*(pid_t *)pid = spawn(spin_forever);
	sleep_forever();
	return NULL;
}

TEST(child_of_a_thread_other_than_the_main_one_is_in_the_tree)
{
	struct cpuload_sampler *sampler = STARTED(.target = CPULOAD_TARGET_CHILDREN);
	static volatile pid_t pid;
	pthread_t thread;

	pthread_create(&thread, NULL, fork_from_here, (void *)&pid);
	while (!pid || seconds_on(clock_of(pid)) < 0.1)
		nap_ms(25);
	ck_assert_double_ge(used_seconds(sample(sampler)), 0.1 - TICK_ROUNDING);
	kill_and_reap(pid);
}

TEST(child_that_nobody_reaps_takes_nothing_from_the_tree)
{
	signal(SIGCHLD, SIG_IGN);

	pid_t pid = spawn(spin_forever);

	while (seconds_on(clock_of(pid)) < 0.15)
		nap_ms(10);

	struct cpuload_sampler *sampler = SAMPLER(.target = CPULOAD_TARGET_TREE);
	double before = sample(sampler).cpu_seconds;

	kill(pid, SIGKILL);
	ck_assert_int_eq(waitpid(pid, NULL, 0), -1);
	burn_ms(200);

	struct bracket start = bracket_sample(sampler, CLOCK_PROCESS_CPUTIME_ID);

	ck_assert_double_ge(start.reading.cpu_seconds, before);
	if (start.reading.cores != -1)
		ck_assert_double_ge(used_seconds(start.reading), 0.2 - TICK_ROUNDING);
	burn_ms(50);

	struct bracket end = bracket_sample(sampler, CLOCK_PROCESS_CPUTIME_ID);

	assert_true_cores(end.reading.cores, &start, &end, 1e-6);
}
