/* Another live process. */
#include "support/live.h"
#include "support/seam.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static void assert_measured(struct cpuload_sampler *sampler, pid_t pid)
{
	struct bracket start = bracket_sample(sampler, clock_of(pid));

	while (seconds_on(clock_of(pid)) < start.cpu_after + 0.03)
		nap_ms(25);
	nap_ms(25);

	struct bracket end = bracket_sample(sampler, clock_of(pid));

	assert_status(end.reading.status, CPULOAD_OK);
	assert_true_cores(end.reading.cores, &start, &end, 1e-6);
	ck_assert_int_eq(end.reading.id, pid);
}

TEST(figure_matches_the_clock_of_the_other_process)
{
	pid_t pid = spawn(spin_forever);

	assert_measured(SAMPLER(.pid = pid), pid);
}

TEST(stopped_process_reads_zero)
{
	pid_t pid = spawn(sleep_forever);

	kill(pid, SIGSTOP);
	await_state(pid, 'T');

	struct cpuload_sampler *sampler = STARTED(.pid = pid);

	nap_ms(25);
	ck_assert_double_lt(used_seconds(sample(sampler)), 0.005);
}

TEST(zombie_has_exited_and_keeps_its_total)
{
	pid_t pid = spawn(spin_forever);
	struct cpuload_sampler *sampler = SAMPLER(.pid = pid);

	assert_measured(sampler, pid);
	kill(pid, SIGKILL);
	await_state(pid, 'Z');

	struct bracket start;
	struct bracket end;

	/* A window in which the clock still moved may have a figure. */
	do {
		start = bracket_sample(sampler, clock_of(pid));
		nap_ms(25);
		end = bracket_sample(sampler, clock_of(pid));
	} while (end.cpu_after != start.cpu_before);

	struct cpuload_reading zombie = end.reading;

	assert_unavailable(zombie, CPULOAD_EXITED);
	ck_assert_double_ge(zombie.cpu_seconds, 0.03);
	assert_unavailable(sample(SAMPLER(.pid = pid)), CPULOAD_EXITED);
	kill_and_reap(pid);
	assert_unavailable(sample(sampler), CPULOAD_EXITED);
	assert_near(sample(sampler).cpu_seconds, zombie.cpu_seconds);
}

static void *spin(void *unused)
{
	spin_forever();
	return unused;
}

static void leave_a_thread_spinning(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, spin, NULL);
	pthread_exit(NULL);
}

TEST(process_whose_main_thread_exited_is_still_measured)
{
	pid_t pid = spawn(leave_a_thread_spinning);

	await_state(pid, 'Z');
	assert_measured(SAMPLER(.pid = pid), pid);
}

static const int32_t targets[] = {CPULOAD_TARGET_PROCESS, CPULOAD_TARGET_TREE,
				  CPULOAD_TARGET_THREADS};

TEST_EACH(thread_id_given_as_a_pid_is_named_as_the_cause, targets)
{
	struct worker worker;

	start_worker(&worker);
	assert_unavailable(sample(SAMPLER(.target = targets[_i], .pid = worker.id)),
			   CPULOAD_NOT_A_PROCESS);
	stop_worker(&worker);
}

/* A clock id has room for 29 bits of a PID, so the large ones could alias the caller. */
static const int32_t impossible_pids[] = {4194305, 1 << 29, (1 << 29) + 1, INT32_MAX};

TEST_EACH(pid_that_no_process_can_have_has_exited, impossible_pids)
{
	for (int i = 0; i < LENGTH(targets); i++)
		assert_unavailable(
			sample(SAMPLER(.target = targets[i], .pid = impossible_pids[_i])),
			CPULOAD_EXITED);
}

static char hidden[32];

static int hide_process(enum call_kind kind, const char *path)
{
	(void)kind;
	return strncmp(path, hidden, strlen(hidden)) == 0 ? ENOENT : 0;
}

TEST(live_process_that_proc_hides_is_denied_rather_than_exited)
{
	pid_t pid = spawn(spin_forever);
	struct cpuload_sampler *sampler = SAMPLER(.pid = pid);

	snprintf(hidden, sizeof(hidden), "/proc/%d", pid);
	intercept(hide_process);
	assert_unavailable(sample(sampler), CPULOAD_DENIED);
	intercept(NULL);
	assert_measured(sampler, pid);
}

TEST(name_is_read_anew_and_keeps_odd_bytes)
{
	struct cpuload_sampler *sampler = STARTED(.pid = 0);
	char name[64];

	prctl(PR_SET_NAME, "a) R 1 (\xff\n");
	assert_status(cpuload_name(sampler, 0, name, sizeof(name)), CPULOAD_OK);
	ck_assert_str_eq(name, "a) R 1 (\xff\n");

	pid_t pid = spawn(spin_forever);

	assert_measured(SAMPLER(.pid = pid), pid);
}
