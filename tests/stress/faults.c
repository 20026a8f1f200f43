/*
 * Every open, read and allocation of a sample fails in turn. Each way to fail has a sampler of its
 * own, and all of them go through the same windows.
 */
#include "support/cgroups.h"
#include "support/heap.h"
#include "support/live.h"
#include "support/seam.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define KIND(kind) (1U << (kind))
#define FILE_CALLS (KIND(CALL_OPEN) | KIND(CALL_READ) | KIND(CALL_LIST) | KIND(CALL_STAT))

static const struct fault {
	int error;
	unsigned kinds;
	bool harmless; /* the call can be repeated, so the sample must not notice */
} faults[] = {
	{EMFILE, KIND(CALL_OPEN), false},    {ENOMEM, FILE_CALLS | KIND(CALL_ALLOCATE), false},
	{ESRCH, FILE_CALLS, false},          {EINTR, FILE_CALLS, true},
	{SHORT_READ, KIND(CALL_READ), true},
};

enum { ROUNDS = 4, MAX_TRIALS = 20000 };

struct trial {
	struct cpuload_sampler *sampler;
	const struct fault *fault;
	long position;
	struct bracket last;
};

static struct trial trials[MAX_TRIALS];
static int trial_count;
static struct cpuload_config config;
static const struct trial *armed;
static long calls;
static char failed_path[512];

static int fail_in_turn(enum call_kind kind, const char *path)
{
	if (!(armed->fault->kinds & KIND(kind)) || calls++ != armed->position)
		return 0;
	snprintf(failed_path, sizeof(failed_path), "%s", path);
	return armed->fault->error;
}

static void arm(const struct trial *trial)
{
	armed = trial;
	calls = 0;
	intercept(fail_in_turn);
}

#define require(trial, condition)                                                                  \
	do {                                                                                       \
		if (!(condition))                                                                  \
			ck_abort_msg("target %d, errno %d at call %ld (%s), status %s: %s",        \
				     config.target, (trial)->fault->error, (trial)->position,      \
				     failed_path, cpuload_status_name(now.reading.status),         \
				     #condition);                                                  \
	} while (0)

/* A first sample makes the most calls. Only those that read the whole machine are thinned out. */
static void plan_trials(void)
{
	config.size = sizeof(config);
	config.flags = EVERY_FIGURE;
	for (int i = 0; i < LENGTH(faults); i++) {
		struct trial probe = {.fault = &faults[i], .position = -1};
		struct cpuload_sampler *sampler = open_sampler(config);

		arm(&probe);
		sample(sampler);
		intercept(NULL);
		free_samplers();

		long stride = config.root ? 1 : 1 + calls / scaled(40, MAX_TRIALS / 8);

		for (probe.position = 0; probe.position < calls; probe.position += stride)
			trials[trial_count++] = probe;
	}
	ck_assert_int_gt(trial_count, 0);
}

typedef void (*judge)(const struct trial *trial, struct bracket now);

static void run_round(struct trial *trial, int round, int faulty_round, judge judge_figures)
{
	if (round == faulty_round)
		arm(trial);

	struct bracket now = bracket_sample(trial->sampler, clock_of(config.root ? 0 : config.pid));
	int32_t status = now.reading.status;

	intercept(NULL);
	require(trial, files_open_now() == 0);
	if (round != faulty_round || trial->fault->harmless) {
		bool may_be_first = round == 0 || (round == 1 && faulty_round == 0);
		/* A process that seemed absent has come back. */
		bool is_first = status == CPULOAD_NOT_YET ||
				(status == CPULOAD_REPLACED && trial->fault->error == ESRCH);

		require(trial, status == CPULOAD_OK || (may_be_first && is_first));
	}
	if (status == CPULOAD_READ_FAILED)
		require(trial, now.reading.error_number == trial->fault->error &&
				       *cpuload_failed_path(trial->sampler));
	if (status == CPULOAD_OK)
		judge_figures(trial, now);
	if (status < CPULOAD_CHECKPOINTING)
		trial->last = now;
}

static void run_trials(int faulty_round, void (*next_window)(int round), judge judge_figures)
{
	heap_start_counting();
	for (int i = 0; i < trial_count; i++)
		cpuload_sampler_new(&config, &trials[i].sampler);
	for (int round = 0; round < ROUNDS; round++) {
		next_window(round);
		for (int i = 0; i < trial_count; i++)
			run_round(&trials[i], round, faulty_round, judge_figures);
	}
	for (int i = 0; i < trial_count; i++)
		cpuload_sampler_free(trials[i].sampler);

	long leaked = heap_use().bytes;

	ck_assert_int_eq(leaked, 0);
}

/* The recording runs at steady rates, so a window of any length has the same figures. */
static struct container box;
static struct task *thread;
static struct task *child;

static void next_recorded_window(int round)
{
	use_cpu(&box, 1);
	thread->user += 40;
	child->user += 50;
	box.leaf.user_us += 1000000;
	box.parent.periods += 10;
	box.parent.throttled_periods += 3;
	put_system_ticks(2000 + 75 * round, 9000 + 25 * round);
	put_pressure("proc/pressure/cpu", 100000ULL * round, 0);
	put_pressure(V2 "/pods/a/cpu.pressure", 100000ULL * round, 0);
	pass_in(&box, 1);
}

static bool is(double figure, double truth)
{
	return figure == -1 || fabs(figure - truth) < 1e-6;
}

static bool is_true(struct cpuload_reading reading, double cores, double capacity)
{
	bool knows_limits = reading.limit_status == CPULOAD_OK;

	return is(reading.cores, cores) && is(reading.throttled, 0.3) &&
	       is(reading.pressure_some, 0.1) &&
	       (!knows_limits ||
		(is(reading.capacity, capacity) && is(reading.load, cores / capacity)));
}

static void judge_recorded(const struct trial *trial, struct bracket now)
{
	static const double cores[TARGET_COUNT] = {1, 6, 2, 2, 1.5, 0.5, 6, 1, -1};
	static const double capacities[TARGET_COUNT] = {4, 8, 4, 4, 4, 4, 8, 4, -1};

	require(trial, is_true(now.reading, cores[config.target], capacities[config.target]));
	for (uint32_t i = 0; i < cpuload_row_count(trial->sampler); i++) {
		struct cpuload_reading row = row_at(trial->sampler, i);

		if (config.target == CPULOAD_TARGET_CPUS)
			require(trial, is_true(row, 0.75, 1));
		else if (config.target == CPULOAD_TARGET_THREADS)
			require(trial, is_true(row, row.id == 100 ? 0.6 : 0.4, 1));
		else
			require(trial,
				is_true(row, row.id == 100 ? 1 : 0.5, row.id == 100 ? 4 : 8));
	}
}

TEST_TIMES(any_failure_in_a_recording_leaves_a_true_figure_or_a_reason, 4 * TARGET_COUNT)
{
	record_container(&box, _i % 2 + 1);
	box.parent.quota_us = 400000;
	thread = add_thread(box.process, 101);
	child = add_process(200, 100);
	child->user = 20;
	put_link("proc/self", "100");
	next_recorded_window(0);
	config = (struct cpuload_config){.target = _i / 4, .pid = 100, .root = recording_root()};
	plan_trials();
	run_trials(_i / 2 % 2, next_recorded_window, judge_recorded);
}

static double true_capacity;

static void work_lightly(void)
{
	for (;; nap_ms(8))
		burn_ms(2);
}

static void next_live_window(int round)
{
	/* Long enough for a tick on every CPU. */
	nap_ms(round ? 50 : 0);
}

static void judge_live(const struct trial *trial, struct bracket now)
{
	require(trial,
		now.reading.limit_status != CPULOAD_OK || is(now.reading.capacity, true_capacity));
	if (config.target == CPULOAD_TARGET_PROCESS || config.target == CPULOAD_TARGET_THREADS)
		assert_true_cores(now.reading.cores, &trial->last, &now, 1e-6);
	if (config.target == CPULOAD_TARGET_TREE)
		assert_true_cores(now.reading.cores, &trial->last, &now, CLOCK_LAG);
}

static const struct {
	int32_t target;
	bool other;
} live_targets[] = {
	{CPULOAD_TARGET_PROCESS, false},     {CPULOAD_TARGET_PROCESS, true},
	{CPULOAD_TARGET_SYSTEM, false},      {CPULOAD_TARGET_CGROUP, false},
	{CPULOAD_TARGET_ENVIRONMENT, false}, {CPULOAD_TARGET_TREE, false},
	{CPULOAD_TARGET_TREE, true},         {CPULOAD_TARGET_CHILDREN, true},
	{CPULOAD_TARGET_CPUS, false},        {CPULOAD_TARGET_THREADS, false},
	{CPULOAD_TARGET_THREADS, true},      {CPULOAD_TARGET_PROCESSES, false},
};

TEST_TIMES(any_failure_on_this_machine_leaves_a_true_figure_or_a_reason, 2 * LENGTH(live_targets))
{
	config = (struct cpuload_config){.target = live_targets[_i / 2].target};
	if (live_targets[_i / 2].other)
		config.pid = spawn(work_lightly);

	struct cpuload_reading undisturbed = sample(open_sampler(config));

	/* Where the machine shows no cgroup, the recordings have to do. */
	if (undisturbed.status != CPULOAD_NOT_YET) {
		ck_assert(config.target == CPULOAD_TARGET_CGROUP ||
			  config.target == CPULOAD_TARGET_ENVIRONMENT);
		return;
	}
	true_capacity = undisturbed.capacity;
	plan_trials();
	run_trials(_i % 2, next_live_window, judge_live);
}

static long *first_calls;

static void use_the_library_for_the_first_time(void)
{
	struct cpuload_sampler *sampler;

	config = (struct cpuload_config){.size = sizeof(config), .cgroup = "/"};
	intercept(fail_in_turn);

	int32_t status = cpuload_sampler_new(&config, &sampler);

	cpuload_process();
	cpuload_before_checkpoint();
	cpuload_after_restore();
	cpuload_process_time_ns();
	intercept(NULL);
	ck_assert(sampler ? status == CPULOAD_OK : status == CPULOAD_NO_MEMORY);
	cpuload_process();
	skip_ms(25);
	ck_assert_double_gt(cpuload_process(), 0);

	double before = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
	double total = (double)cpuload_process_time_ns() / 1e9;

	assert_between(total, before - 1e-6, seconds_on(CLOCK_PROCESS_CPUTIME_ID));
	ck_assert_int_eq(files_open_now(), 0);
}

static void count_first_calls(void)
{
	use_the_library_for_the_first_time();
	*first_calls = calls;
}

/* What the library learns about its own process, it learns once; so each trial is a new child. */
TEST_EACH(one_line_calls_and_hooks_recover_from_any_failure, faults)
{
	struct trial trial = {.fault = &faults[_i], .position = -1};

	armed = &trial;
	first_calls = share_memory(sizeof(*first_calls));
	assert_exits_cleanly(spawn(count_first_calls));
	ck_assert_int_gt(*first_calls, 0);
	while (++trial.position < *first_calls)
		assert_exits_cleanly(spawn(use_the_library_for_the_first_time));
}
