/* Live lists of threads and processes. */
#include "support/live.h"
#include "support/seam.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static double row_seconds(struct cpuload_sampler *sampler, pid_t id)
{
	return used_seconds(row_of(sampler, id));
}

TEST(each_own_thread_has_the_time_of_its_own_clock)
{
	struct worker workers[3];
	double before[LENGTH(workers)];

	for (int i = 0; i < LENGTH(workers); i++) {
		start_worker(&workers[i]);
		before[i] = seconds_on(workers[i].clock);
	}

	struct cpuload_sampler *sampler = STARTED(.target = CPULOAD_TARGET_THREADS);

	for (int i = 0; i < LENGTH(workers); i++)
		work_ms(&workers[i], 15L * i);
	ck_assert_double_ge(used_seconds(sample(sampler)), 0.045);
	for (int i = 0; i < LENGTH(workers); i++) {
		assert_between(row_seconds(sampler, workers[i].id), 0.015 * i,
			       seconds_on(workers[i].clock) - before[i] + 1e-6);
		stop_worker(&workers[i]);
	}
}

TEST(live_threads_come_and_go)
{
	struct worker leaving;
	struct worker coming;

	start_worker(&leaving);

	struct cpuload_sampler *sampler = STARTED(.target = CPULOAD_TARGET_THREADS);

	stop_worker(&leaving);
	start_worker(&coming);
	work_ms(&coming, 25);
	sample(sampler);
	ck_assert_int_eq(row_index(sampler, leaving.id), -1);
	assert_unavailable(row_of(sampler, coming.id), CPULOAD_NOT_YET);
	work_ms(&coming, 25);
	sample(sampler);
	ck_assert_double_ge(row_seconds(sampler, coming.id), 0.025);
	stop_worker(&coming);
}

static char ending_folder[64];

static int end_the_worker(enum call_kind kind, const char *path)
{
	if (strstr(path, "/tasks") || strstr(path, "/cgroup.threads"))
		return EACCES;
	return kind == CALL_READ && strstr(path, ending_folder) ? ESRCH : 0;
}

TEST(thread_that_ends_while_its_file_is_open_does_not_fail_the_list)
{
	struct worker worker;

	start_worker(&worker);
	snprintf(ending_folder, sizeof(ending_folder), "/task/%d/", worker.id);
	/* Without the cgroup's list of threads, each is asked for its cgroup. */
	intercept(end_the_worker);
	assert_unavailable(row_of(STARTED(.target = CPULOAD_TARGET_THREADS), getpid()),
			   CPULOAD_NOT_YET);
	stop_worker(&worker);
}

static int orders[2];
static int replies[2];

static void reply(double seconds)
{
	if (write(replies[1], &seconds, sizeof(seconds)) != sizeof(seconds))
		_exit(1);
}

static double await_reply(void)
{
	double seconds;

	ck_assert_int_eq(read(replies[0], &seconds, sizeof(seconds)), sizeof(seconds));
	return seconds;
}

/* Replies with its own clock after each piece of work; on 'x' it replaces the process. */
static void *obey(void *unused)
{
	char order = 'w';

	do {
		if (order == 'x')
			execlp("sleep", "sleep", "600", NULL);
		burn_ms(60);
		reply(seconds_on(CLOCK_THREAD_CPUTIME_ID));
	} while (read(orders[0], &order, 1) == 1);
	return unused;
}

static void sleep_beside_a_worker(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, obey, NULL);
	sleep_forever();
}

static pid_t spawn_with_worker(void)
{
	ck_assert(pipe(orders) == 0 && pipe(replies) == 0);
	return spawn(sleep_beside_a_worker);
}

TEST(threads_of_another_process_have_their_own_times)
{
	pid_t pid = spawn_with_worker();
	double before = await_reply();
	struct cpuload_sampler *threads = STARTED(.target = CPULOAD_TARGET_THREADS, .pid = pid);
	struct cpuload_sampler *all = STARTED(.target = CPULOAD_TARGET_PROCESSES);
	double others = 0;

	ck_assert_int_eq(write(orders[1], "w", 1), 1);

	double worked = await_reply() - before;

	sample(threads);
	sample(all);
	ck_assert_uint_eq(cpuload_row_count(threads), 2);
	for (uint32_t i = 0; i < 2; i++)
		if (row_at(threads, i).id != pid)
			others += used_seconds(row_at(threads, i));
	ck_assert_double_eq_tol(others, worked, CLOCK_LAG);
	ck_assert_double_lt(row_seconds(threads, pid), CLOCK_LAG);
	ck_assert_double_eq_tol(row_seconds(all, pid), worked, CLOCK_LAG);
}

TEST(exec_from_another_thread_does_not_give_its_past_to_the_main_row)
{
	pid_t pid = spawn_with_worker();

	await_reply();
	ck_assert_int_eq(write(orders[1], "w", 1), 1);
	await_reply();

	struct cpuload_sampler *sampler = SAMPLER(.target = CPULOAD_TARGET_THREADS, .pid = pid);
	double before = seconds_on(clock_of(pid));
	char name[64] = "";

	take_baseline(sampler);
	ck_assert_int_eq(write(orders[1], "x", 1), 1);
	while (cpuload_name(sampler, pid, name, sizeof(name)) != CPULOAD_OK ||
	       strcmp(name, "sleep") != 0)
		nap_ms(1);
	/* Long enough for the 120 ms of the thread's past to fit into the window. */
	nap_ms(200);
	sample(sampler);
	ck_assert_uint_eq(cpuload_row_count(sampler), 1);
	if (row_of(sampler, pid).cores != -1)
		ck_assert_double_le(row_seconds(sampler, pid),
				    seconds_on(clock_of(pid)) - before + CLOCK_LAG);
	nap_ms(25);
	sample(sampler);
	ck_assert_double_lt(row_seconds(sampler, pid), CLOCK_LAG);
}

TEST(live_processes_come_and_go_and_threads_are_not_among_them)
{
	pid_t leaving = spawn(sleep_forever);
	struct cpuload_sampler *sampler = STARTED(.target = CPULOAD_TARGET_PROCESSES);
	pid_t coming = spawn(sleep_forever);
	struct worker worker;

	assert_unavailable(row_of(sampler, leaving), CPULOAD_NOT_YET);
	kill_and_reap(leaving);
	start_worker(&worker);
	work_ms(&worker, 25);
	sample(sampler);
	ck_assert_int_eq(row_index(sampler, leaving), -1);
	ck_assert_int_eq(row_index(sampler, worker.id), -1);
	assert_unavailable(row_of(sampler, coming), CPULOAD_NOT_YET);
	ck_assert_double_ge(row_seconds(sampler, getpid()), 0.025);
	assert_unavailable(inspect_row_of(sampler, coming, CPULOAD_WITH_METRICS), CPULOAD_NOT_YET);
	ck_assert_int_ge(inspect_row_of(sampler, getpid(), CPULOAD_WITH_METRICS).threads, 2);
	assert_capacity(row_of(sampler, getpid()), sample(SAMPLER(.pid = 0)).capacity);
	stop_worker(&worker);
}
