/* The one-line calls. */
#include "support/live.h"
#include "support/seam.h"

#include <errno.h>
#include <string.h>

static const struct {
	double (*call)(void);
	int32_t target;
} calls[] = {{cpuload_process, CPULOAD_TARGET_PROCESS},
	     {cpuload_system, CPULOAD_TARGET_SYSTEM},
	     {cpuload_container, CPULOAD_TARGET_CGROUP},
	     {cpuload_environment, CPULOAD_TARGET_ENVIRONMENT}};

TEST_EACH(first_call_is_unavailable_and_the_second_is_as_good_as_a_sampler, calls)
{
	struct cpuload_sampler *sampler = SAMPLER(.target = calls[_i].target);

	for (int other = 0; other < LENGTH(calls); other++)
		if (other != _i)
			calls[other].call();
	burn_ms(25);
	sample(sampler);
	assert_near(calls[_i].call(), -1);
	burn_ms(100);

	double load = calls[_i].call();

	/* Not every machine shows a process its cgroup. */
	if (sample(sampler).status == CPULOAD_OK)
		assert_between(load, 1e-9, 1);
	else
		assert_near(load, -1);
}

TEST(process_load_is_the_cpu_time_over_the_capacity)
{
	struct cpuload_sampler *sampler = SAMPLER(.pid = 0);
	struct bracket start = bracket_sample(sampler, CLOCK_PROCESS_CPUTIME_ID);

	cpuload_process();
	start.cpu_after = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
	start.wall_after = seconds_on(CLOCK_MONOTONIC);
	burn_ms(10);
	nap_ms(100);

	struct bracket end = bracket_sample(sampler, CLOCK_PROCESS_CPUTIME_ID);
	double load = cpuload_process();

	end.cpu_after = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
	end.wall_after = seconds_on(CLOCK_MONOTONIC);
	assert_true_cores(load * end.reading.capacity, &start, &end, 1e-6);
}

static void *call_process(void *load)
{
	*(double *)load = cpuload_process();
	return NULL;
}

TEST(threads_share_one_baseline)
{
	pthread_t thread;
	double load = 0;

	cpuload_process();
	burn_ms(25);
	pthread_create(&thread, NULL, call_process, &load);
	pthread_join(thread, NULL);
	ck_assert_double_gt(load, 0);
}

TEST(process_time_is_the_cpu_clock_and_leaves_the_load_alone)
{
	cpuload_process();
	burn_ms(25);

	double before = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
	double total = (double)cpuload_process_time_ns() / 1e9;
	double after = seconds_on(CLOCK_PROCESS_CPUTIME_ID);

	assert_between(total, before - 1e-6, after + 1e-6);
	ck_assert_double_gt(cpuload_process(), 0);
}

static int hide_proc(enum call_kind kind, const char *path)
{
	(void)kind;
	return strncmp(path, "/proc", 5) == 0 ? ENOENT : 0;
}

TEST(without_proc_every_call_is_unavailable_until_it_is_back)
{
	intercept(hide_proc);
	for (int round = 0; round < 2; round++) {
		for (int i = 0; i < LENGTH(calls); i++)
			assert_near(calls[i].call(), -1);
		ck_assert_int_eq(cpuload_process_time_ns(), -1);
		cpuload_before_checkpoint();
		cpuload_after_restore();
		nap_ms(25);
	}
	intercept(NULL);
	cpuload_process();
	burn_ms(25);
	ck_assert_double_gt(cpuload_process(), 0);
}
