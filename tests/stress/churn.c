/* Threads and processes that come and go 1,000 times a second each. */
#include "support/live.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ALIVE_AT_ONCE = 16 };

/* CPU seconds that the children alive at one time may have, with the rounding to ticks. */
#define UNREAPED 0.15

/* What the churning process says of itself. */
static struct {
	atomic_long births;
	atomic_long reaped_us;
} * truth;

static void live_briefly(void)
{
	nap_ms(4);
}

static void *thread_life(void *unused)
{
	live_briefly();
	return unused;
}

static void publish_reaped_time(void)
{
	struct rusage usage;

	getrusage(RUSAGE_CHILDREN, &usage);
	truth->reaped_us = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 +
			   usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
}

static void churn(void)
{
	pthread_t threads[ALIVE_AT_ONCE];
	pid_t children[ALIVE_AT_ONCE];
	double start = seconds_on(CLOCK_MONOTONIC);

	for (long birth = 0;; truth->births = ++birth) {
		long slot = birth % ALIVE_AT_ONCE;

		if (birth >= ALIVE_AT_ONCE) {
			pthread_join(threads[slot], NULL);
			waitpid(children[slot], NULL, 0);
			publish_reaped_time();
		}
		children[slot] = spawn(live_briefly);
		if (pthread_create(&threads[slot], NULL, thread_life, NULL) != 0)
			_exit(1);
		if (seconds_on(CLOCK_MONOTONIC) < start + (double)birth / 1000)
			nap_ms(1);
	}
}

static void *churn_in_thread(void *unused)
{
	churn();
	return unused;
}

static void check_rows(struct cpuload_sampler *list, bool of_threads, pid_t steady_id)
{
	int32_t previous_id = -1;

	for (uint32_t i = 0; i < cpuload_row_count(list); i++) {
		struct cpuload_reading row = row_at(list, i);

		ck_assert_int_gt(row.id, previous_id);
		previous_id = row.id;
		if (of_threads && row.status == CPULOAD_OK)
			ck_assert_double_le(used_seconds(row), row.cpu_seconds + 1e-6);
	}
	assert_status(row_of(list, steady_id).status, CPULOAD_OK);
}

/* The children that are alive at one end of a window are not in the truth yet. */
static struct bracket bracket_tree(struct cpuload_sampler *tree, clockid_t clock)
{
	double reaped_before = (double)truth->reaped_us / 1e6;
	struct bracket bracket = bracket_sample(tree, clock);

	bracket.cpu_before += reaped_before;
	bracket.cpu_after += (double)truth->reaped_us / 1e6;
	return bracket;
}

static void watch_churn(pid_t pid)
{
	struct cpuload_sampler *threads =
		SAMPLER(.target = CPULOAD_TARGET_THREADS, .pid = pid, .flags = EVERY_FIGURE);
	struct cpuload_sampler *tree = SAMPLER(.target = CPULOAD_TARGET_TREE, .pid = pid);
	struct cpuload_sampler *metrics = SAMPLER(.pid = pid, .flags = CPULOAD_WITH_METRICS);
	struct cpuload_sampler *all = STARTED(.target = CPULOAD_TARGET_PROCESSES);
	clockid_t clock = clock_of(pid);
	struct bracket threads_start = bracket_sample(threads, clock);
	struct bracket tree_start = bracket_tree(tree, clock);
	struct cpuload_reading earlier = sample(metrics);
	double start = seconds_on(CLOCK_MONOTONIC);
	long windows = scaled(40, 1200);
	long lost = 0;

	for (long window = 0; window < windows; window++) {
		nap_ms(25);

		struct bracket threads_end = bracket_sample(threads, clock);
		struct bracket tree_end = bracket_tree(tree, clock);
		struct cpuload_reading later = sample(metrics);

		assert_status(threads_end.reading.status, CPULOAD_OK);
		assert_true_cores(threads_end.reading.cores, &threads_start, &threads_end,
				  CLOCK_LAG);
		check_rows(threads, true, pid ? pid : getpid());
		assert_status(sample(all).status, CPULOAD_OK);
		check_rows(all, false, getpid());
		assert_status(later.status, CPULOAD_OK);
		ck_assert(!total_fell(&earlier, &later));
		ck_assert(!total_fell(&tree_start.reading, &tree_end.reading));
		if (tree_end.reading.status == CPULOAD_OK)
			assert_true_cores(tree_end.reading.cores, &tree_start, &tree_end, UNREAPED);
		else
			lost++;
		threads_start = threads_end;
		tree_start = tree_end;
		earlier = later;
	}
	printf("%.0f threads and processes a second; the tree lost %ld of %ld windows\n",
	       (double)truth->births / (seconds_on(CLOCK_MONOTONIC) - start), lost, windows);
	fflush(stdout);
	ck_assert_int_le(lost, windows / 4);
	assert_between(tree_start.reading.cpu_seconds, tree_start.cpu_before - UNREAPED,
		       tree_start.cpu_after + UNREAPED);
}

TEST(figures_of_another_process_stay_true_under_churn)
{
	truth = share_memory(sizeof(*truth));
	watch_churn(spawn(churn));
}

static void watch_own_churn(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, churn_in_thread, NULL);
	watch_churn(0);
}

TEST(own_figures_stay_true_under_churn)
{
	truth = share_memory(sizeof(*truth));
	assert_exits_cleanly(spawn(watch_own_churn));
}
