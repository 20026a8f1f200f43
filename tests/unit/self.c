/* The live process sampling itself. */
#include "support/live.h"

#include <sched.h>
#include <unistd.h>

TEST(figure_matches_the_cpu_clock_over_varying_work)
{
	struct cpuload_sampler *sampler = SAMPLER(.pid = 0);
	struct bracket start = bracket_sample(sampler, CLOCK_PROCESS_CPUTIME_ID);

	assert_unavailable(start.reading, CPULOAD_NOT_YET);
	for (int work = 0; work <= 24; work += 6) {
		burn_ms(work);
		nap_ms(25 - work);

		struct bracket end = bracket_sample(sampler, CLOCK_PROCESS_CPUTIME_ID);
		double load = end.reading.cores / end.reading.capacity;

		assert_load(end.reading, load < 1 ? load : 1);
		assert_true_cores(end.reading.cores, &start, &end, 1e-6);
		assert_between(end.reading.cpu_seconds, end.cpu_before - 1e-6,
			       end.cpu_after + 1e-6);
		ck_assert_int_eq(end.reading.id, getpid());
		start = end;
	}
}

TEST(work_of_a_thread_that_exited_is_counted)
{
	struct cpuload_sampler *sampler = STARTED(.pid = 0);
	struct worker worker;

	start_worker(&worker);
	work_ms(&worker, 40);
	stop_worker(&worker);
	ck_assert_double_ge(used_seconds(sample(sampler)), 0.04);
}

TEST(caller_one_millisecond_after_another_gets_its_own_whole_window)
{
	struct cpuload_sampler *first = STARTED(.pid = 0);
	struct cpuload_sampler *second = STARTED(.pid = 0);

	burn_ms(30);
	ck_assert_double_ge(used_seconds(sample(first)), 0.03);
	nap_ms(1);
	ck_assert_double_ge(used_seconds(sample(second)), 0.03);
}

TEST(calls_in_a_tight_loop_repeat_each_figure_until_20_ms_have_passed)
{
	struct cpuload_sampler *sampler = STARTED(.pid = 0);
	double last = -1;

	for (int figures = 0; figures < 4;) {
		struct cpuload_reading reading = sample(sampler);

		if (reading.status == CPULOAD_OK)
			figures++;
		else if (reading.status != CPULOAD_TOO_SOON || reading.load != last)
			ck_abort_msg("status %d with %f after %f", reading.status, reading.load,
				     last);
		last = reading.load;
	}
}

static void pin_this_thread(void)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	ck_assert_int_eq(sched_setaffinity(0, sizeof(one), &one), 0);
}

static double present_capacity(pid_t pid)
{
	return sample(SAMPLER(.pid = pid)).capacity;
}

TEST(capacity_is_the_affinity_or_the_quota)
{
	struct cpuload_reading reading = sample(SAMPLER(.flags = CPULOAD_WITH_THROTTLING));
	cpu_set_t allowed;

	ck_assert_int_eq(sched_getaffinity(0, sizeof(allowed), &allowed), 0);

	double cpus = CPU_COUNT(&allowed);

	assert_near(reading.capacity,
		    reading.quota > 0 && reading.quota < cpus ? reading.quota : cpus);
}

TEST(pinning_shows_in_the_capacity_within_a_second)
{
	struct cpuload_sampler *sampler = SAMPLER(.pid = 0);
	double unpinned = sample(sampler).capacity;
	double pinned = unpinned < 1 ? unpinned : 1;

	pin_this_thread();
	nap_ms(1001);
	assert_capacity(sample(sampler), pinned);
	assert_near(present_capacity(spawn(sleep_forever)), pinned);
}

static pid_t watched;
static double unpinned_capacity;

static void check_capacity_from_outside(void)
{
	assert_near(present_capacity(watched), unpinned_capacity);
}

TEST(pinned_main_thread_leaves_the_capacity_of_its_free_workers)
{
	struct worker worker;

	watched = getpid();
	unpinned_capacity = present_capacity(0);
	start_worker(&worker);
	pin_this_thread();
	assert_near(present_capacity(0), unpinned_capacity);
	assert_exits_cleanly(spawn(check_capacity_from_outside));
	stop_worker(&worker);
}

static void *sample_after_the_main_thread(void *sampler)
{
	await_state(getpid(), 'Z');
	assert_next_window_is_true(sampler);
	assert_next_window_is_true(STARTED(.pid = 0));
	assert_next_window_is_true(STARTED(.pid = getpid()));
	assert_next_window_is_true(STARTED(.target = CPULOAD_TARGET_THREADS));
	/* The kernel refuses the mount table of a main thread that has exited. */
	assert_status(sample(SAMPLER(.pid = 0)).limit_status, sample(sampler).limit_status);
	assert_near(present_capacity(0), unpinned_capacity);
	_exit(0);
}

static void leave_the_sampling_to_a_thread(void)
{
	pthread_t thread;

	unpinned_capacity = present_capacity(0);
	pthread_create(&thread, NULL, sample_after_the_main_thread, STARTED(.pid = 0));
	pthread_exit(NULL);
}

TEST(process_whose_main_thread_exited_still_measures_itself)
{
	assert_exits_cleanly(spawn(leave_the_sampling_to_a_thread));
}

static void *check_capacity_once_pinned(void *unused)
{
	(void)unused;
	await_state(getpid(), 'Z');
	pin_this_thread();
	unpinned_capacity = unpinned_capacity < 1 ? unpinned_capacity : 1;
	assert_near(present_capacity(0), unpinned_capacity);
	assert_exits_cleanly(spawn(check_capacity_from_outside));
	_exit(0);
}

static void leave_a_pinned_thread_behind(void)
{
	pthread_t thread;

	watched = getpid();
	unpinned_capacity = present_capacity(0);
	pthread_create(&thread, NULL, check_capacity_once_pinned, NULL);
	pthread_exit(NULL);
}

TEST(free_main_thread_that_exited_leaves_the_capacity_of_its_pinned_worker)
{
	assert_exits_cleanly(spawn(leave_a_pinned_thread_behind));
}
