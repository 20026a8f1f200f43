/* Live readings beside those of libproc2, which reads the same kernel in its own way. */
#include "support/live.h"

#include <libproc2/pids.h>
#include <libproc2/stat.h>
#include <signal.h>
#include <unistd.h>

enum { ID, TICKS, RESIDENT_KB, VIRTUAL_KB, THREADS, MINOR_FAULTS, MAJOR_FAULTS };

static enum pids_item items[] = {PIDS_ID_PID, PIDS_TICS_ALL, PIDS_VM_RSS, PIDS_VM_SIZE,
				 PIDS_NLWP,   PIDS_FLT_MIN,  PIDS_FLT_MAJ};
static struct pids_info *pids;

/* What PIDS_VAL stands for, whose arguments changed in 4.0.5. */
#define VALUE(stack, item, type) ((stack)->head[item].result.type)

static struct pids_fetch *fetch(unsigned pid, enum pids_select_type which)
{
	if (!pids)
		ck_assert_int_eq(procps_pids_new(&pids, items, LENGTH(items)), 0);

	struct pids_fetch *fetched = procps_pids_select(pids, &pid, 1, which);

	ck_assert(fetched && fetched->counts->total > 0);
	return fetched;
}

static double seconds_of(const struct pids_stack *stack)
{
	return (double)VALUE(stack, TICKS, ull_int) / (double)sysconf(_SC_CLK_TCK);
}

/* libproc2 has ticks, rounded down for user and for system time. */
#define TICK_ROUNDING 0.021

static void stop_after(pid_t pid, double cpu_seconds)
{
	kill(pid, SIGCONT);
	while (seconds_on(clock_of(pid)) < cpu_seconds)
		nap_ms(10);
	kill(pid, SIGSTOP);
	await_state(pid, 'T');
	nap_ms(25);
}

TEST(process_agrees_with_libproc2)
{
	pid_t pid = spawn(spin_forever);

	stop_after(pid, 0.05);

	struct cpuload_sampler *sampler = STARTED(.pid = pid, .flags = CPULOAD_WITH_METRICS);
	double before = seconds_of(fetch(pid, PIDS_SELECT_PID)->stacks[0]);

	stop_after(pid, 0.25);

	struct cpuload_reading reading = sample(sampler);
	const struct pids_stack *peer = fetch(pid, PIDS_SELECT_PID)->stacks[0];
	double resident = 1024.0 * (double)VALUE(peer, RESIDENT_KB, ul_int);

	ck_assert_double_eq_tol(used_seconds(reading), seconds_of(peer) - before, TICK_ROUNDING);
	ck_assert_double_eq_tol(reading.cpu_seconds, seconds_of(peer), TICK_ROUNDING);
	ck_assert_double_eq_tol(reading.resident_bytes, resident, resident / 20);
	ck_assert_int_eq(reading.virtual_bytes, 1024 * VALUE(peer, VIRTUAL_KB, ul_int));
	ck_assert_int_eq(reading.threads, VALUE(peer, THREADS, s_int));
	ck_assert_int_eq(reading.minor_faults, VALUE(peer, MINOR_FAULTS, ul_int));
	ck_assert_int_eq(reading.major_faults, VALUE(peer, MAJOR_FAULTS, ul_int));
	procps_pids_unref(&pids);
}

TEST(threads_agree_with_libproc2)
{
	struct cpuload_sampler *sampler = SAMPLER(.target = CPULOAD_TARGET_THREADS);
	struct worker workers[3];

	for (int i = 0; i < LENGTH(workers); i++) {
		start_worker(&workers[i]);
		work_ms(&workers[i], 60L * i);
	}

	const struct pids_fetch *peer = fetch(getpid(), PIDS_SELECT_PID_THREADS);

	sample(sampler);
	ck_assert_uint_eq(cpuload_row_count(sampler), peer->counts->total);
	for (int i = 0; i < peer->counts->total; i++)
		if (VALUE(peer->stacks[i], ID, s_int) != getpid())
			ck_assert_double_eq_tol(
				row_of(sampler, VALUE(peer->stacks[i], ID, s_int)).cpu_seconds,
				seconds_of(peer->stacks[i]), TICK_ROUNDING);
	for (int i = 0; i < LENGTH(workers); i++)
		stop_worker(&workers[i]);
	procps_pids_unref(&pids);
}

struct ticks {
	double busy;
	double waiting;
	int cpus;
};

static struct ticks machine_ticks(struct stat_info *info)
{
	static enum stat_item columns[] = {STAT_TIC_USER,  STAT_TIC_NICE,    STAT_TIC_SYSTEM,
					   STAT_TIC_IRQ,   STAT_TIC_SOFTIRQ, STAT_TIC_IDLE,
					   STAT_TIC_IOWAIT};
	struct stat_reaped *peer =
		procps_stat_reap(info, STAT_REAP_CPUS_ONLY, columns, LENGTH(columns));
	struct ticks ticks = {.cpus = peer->cpus->total};

	for (int i = 0; i < LENGTH(columns); i++)
		*(i < 5 ? &ticks.busy : &ticks.waiting) += (double)VALUE(peer->summary, i, ull_int);
	return ticks;
}

TEST(system_agrees_with_libproc2)
{
	struct cpuload_sampler *sampler = SAMPLER(.target = CPULOAD_TARGET_CPUS);
	struct stat_info *info = NULL;

	ck_assert_int_eq(procps_stat_new(&info), 0);

	struct ticks outer_start = machine_ticks(info);

	take_baseline(sampler);

	struct ticks inner_start = machine_ticks(info);

	burn_ms(150);
	nap_ms(250);

	struct ticks inner_end = machine_ticks(info);
	struct cpuload_reading reading = sample(sampler);
	struct ticks outer_end = machine_ticks(info);
	double least_busy = inner_end.busy - inner_start.busy;
	double most_busy = outer_end.busy - outer_start.busy;
	/* Waiting time may slip back by a tick or two. */
	double least_waiting = inner_end.waiting - inner_start.waiting - 2;
	double most_waiting = outer_end.waiting - outer_start.waiting + 2;

	assert_between(reading.load, least_busy / (least_busy + most_waiting),
		       most_busy / (most_busy + least_waiting));
	ck_assert_uint_eq(cpuload_row_count(sampler), outer_end.cpus);
	assert_near(reading.capacity, outer_end.cpus);
	procps_stat_unref(&info);
}
