/* Hooks, forks and changes of the log, racing with samples of every target. */
#include "support/live.h"
#include "support/seam.h"

#include <stdatomic.h>
#include <unistd.h>

static struct cpuload_sampler *watchers[TARGET_COUNT];
static struct cpuload_sampler *inherited;
static pthread_t racers[8];
static int racer_count;

/* Relaxed throughout: the test must order nothing that the library leaves unordered. */
static atomic_bool stopping;
static atomic_long samples;
static atomic_long messages;

static long peek(atomic_long *counter)
{
	return atomic_load_explicit(counter, memory_order_relaxed);
}

static void bump(atomic_long *counter)
{
	atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

static bool keep_racing(void)
{
	usleep(100);
	return !atomic_load_explicit(&stopping, memory_order_relaxed);
}

static void count_message(void *counter, int32_t level, int64_t time_ns, const char *message)
{
	(void)level, (void)time_ns, (void)message;
	bump(counter);
}

static void *sample_three_targets(void *first)
{
	struct cpuload_sampler **own = first;
	struct cpuload_reading row = {.size = sizeof(row)};
	char name[64];

	for (int turn = 0; keep_racing(); turn = (turn + 1) % 3) {
		sample(own[turn]);
		cpuload_row_inspect(own[turn], 0, CPULOAD_WITH_METRICS, &row);
		cpuload_name(own[turn], 0, name, sizeof(name));
		bump(&samples);
	}
	return NULL;
}

static void *use_one_line_calls(void *unused)
{
	for (int64_t earlier = 0; keep_racing();) {
		double loads[] = {cpuload_process(), cpuload_system(), cpuload_container(),
				  cpuload_environment()};
		int64_t total = cpuload_process_time_ns();
		double clock = seconds_on(CLOCK_PROCESS_CPUTIME_ID);

		for (int i = 0; i < LENGTH(loads); i++)
			if (loads[i] != -1 && !(loads[i] >= 0 && loads[i] <= 1))
				ck_abort_msg("call %d gave %f", i, loads[i]);
		if (total < earlier || (double)total / 1e9 > clock + 1e-6)
			ck_abort_msg("the total went from %f to %f with the clock at %f",
				     (double)earlier / 1e9, (double)total / 1e9, clock);
		earlier = total;
		cpuload_discarded_windows(watchers[0], CPULOAD_RESTORED);
		cpuload_discarded_ns(watchers[0]);
		cpuload_discarded_ns(NULL);
	}
	return unused;
}

static void add_racer(void *(*race)(void *), void *data)
{
	ck_assert_int_eq(pthread_create(&racers[racer_count++], NULL, race, data), 0);
}

static void start_sampling(void)
{
	cpuload_set_log(CPULOAD_LOG_TRACE, count_message, &messages);
	inherited = STARTED(.pid = 0);
	for (int32_t target = 0; target < TARGET_COUNT; target++)
		watchers[target] = SAMPLER(.target = target, .flags = EVERY_FIGURE);
	for (int first = 0; first < TARGET_COUNT; first += 3)
		add_racer(sample_three_targets, &watchers[first]);
	add_racer(use_one_line_calls, NULL);
	add_racer(use_one_line_calls, NULL);
}

static void stop_racing(void)
{
	stopping = true;
	while (racer_count > 0)
		pthread_join(racers[--racer_count], NULL);
}

static void await_samples(long count)
{
	for (long goal = peek(&samples) + count; peek(&samples) < goal;)
		usleep(100);
}

static void checkpoint_and_check_the_quiet(void)
{
	await_samples((long)random_below(6));
	cpuload_before_checkpoint();

	int open_files = files_open_now();
	long opened = files_opened();
	long logged = peek(&messages);

	await_samples(4);
	ck_assert_int_eq(open_files, 0);
	ck_assert_int_eq(files_opened(), opened);
	ck_assert_int_eq(peek(&messages), logged);
	cpuload_after_restore();
}

TEST(after_the_first_hook_no_file_is_open_and_no_callback_fires)
{
	start_sampling();
	for (long round = scaled(300, 15000); round > 0; round--)
		checkpoint_and_check_the_quiet();
	stop_racing();
	ck_assert(files_opened() > 0 && messages > 0);
	sample(inherited);
	assert_next_window_is_true(inherited);
}

static void sample_as_child(void)
{
	/* A lock that the fork caught in another thread's hands would hang this. */
	alarm(60);
	assert_unavailable(sample(inherited), CPULOAD_FORKED);
	assert_near(cpuload_process(), -1);
	skip_ms(25);
	assert_status(sample(inherited).status, CPULOAD_OK);
	ck_assert_double_gt(cpuload_process(), 0);

	double total = (double)cpuload_process_time_ns() / 1e9;

	assert_between(total, 0, seconds_on(CLOCK_PROCESS_CPUTIME_ID));
	cpuload_set_log(CPULOAD_LOG_OFF, NULL, NULL);
	cpuload_before_checkpoint();
	cpuload_after_restore();
}

static void *run_hooks(void *unused)
{
	while (keep_racing()) {
		cpuload_before_checkpoint();
		usleep(300);
		cpuload_after_restore();
		usleep(1000);
	}
	return unused;
}

TEST(child_forked_at_any_moment_can_sample)
{
	start_sampling();
	add_racer(run_hooks, NULL);
	add_racer(run_hooks, NULL);
	for (long round = scaled(150, 8000); round > 0; round--) {
		usleep((useconds_t)random_below(1000));
		assert_exits_cleanly(spawn(sample_as_child));
	}
	stop_racing();
}

static void nap_in_callback(void *data, int32_t level, int64_t time_ns, const char *message)
{
	(void)data, (void)level, (void)time_ns, (void)message;
	usleep(20);
}

/* No local variable: AddressSanitizer leaves those of a cancelled frame poisoned. */
static void *sample_until_cancelled(void *sampler)
{
	static struct cpuload_reading reading = {.size = sizeof(reading)};

	for (;; pthread_testcancel()) {
		cpuload_sample(sampler, &reading);
		cpuload_system();
		bump(&samples);
	}
	return NULL;
}

/* A lock or a place in the gate that it took with it would hang the hook. */
TEST(thread_that_is_cancelled_in_a_sample_leaves_nothing_behind)
{
	struct cpuload_sampler *sampler = SAMPLER(.flags = EVERY_FIGURE);

	for (long round = scaled(60, 5000); round > 0; round--) {
		pthread_t thread;

		cpuload_set_log(round % 2 ? CPULOAD_LOG_TRACE : 0, nap_in_callback, NULL);
		pthread_create(&thread, NULL, sample_until_cancelled, sampler);
		await_samples((long)random_below(2));
		pthread_cancel(thread);
		pthread_join(thread, NULL);
		cpuload_before_checkpoint();
		ck_assert_int_eq(files_open_now(), 0);
		cpuload_after_restore();
	}
}

TEST(old_callback_is_out_of_use_once_it_has_been_replaced)
{
	static atomic_long counters[2];

	start_sampling();
	for (long round = scaled(100, 5000); round > 0; round--) {
		atomic_long *old = &counters[round % 2];

		cpuload_set_log(CPULOAD_LOG_TRACE, count_message, &counters[1 - round % 2]);

		long logged = peek(old);

		await_samples(4);
		ck_assert_int_eq(peek(old), logged);
	}
	stop_racing();
	ck_assert(counters[0] > 0 && counters[1] > 0);
}
