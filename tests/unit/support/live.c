#include "live.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

double seconds_on(clockid_t clock)
{
	struct timespec now;

	if (clock_gettime(clock, &now) != 0)
		ck_abort_msg("clock %d: %s", clock, strerror(errno));
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

clockid_t clock_of(pid_t pid)
{
	clockid_t clock;

	ck_assert_int_eq(clock_getcpuclockid(pid, &clock), 0);
	return clock;
}

void nap_ms(long milliseconds)
{
	struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000};

	while (nanosleep(&left, &left) != 0)
		continue;
}

void burn_ms(long milliseconds)
{
	double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + (double)milliseconds / 1e3;

	while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < end)
		for (volatile int i = 0; i < 2000; i++)
			continue;
}

struct bracket bracket_sample(struct cpuload_sampler *sampler, clockid_t clock)
{
	struct bracket bracket;

	bracket.wall_before = seconds_on(CLOCK_MONOTONIC);
	bracket.cpu_before = seconds_on(clock);
	bracket.reading = sample(sampler);
	bracket.cpu_after = seconds_on(clock);
	bracket.wall_after = seconds_on(CLOCK_MONOTONIC);
	return bracket;
}

void assert_true_cores(double cores, const struct bracket *start, const struct bracket *end,
		       double slack)
{
	double least = end->cpu_before - start->cpu_after - slack;
	double most = end->cpu_after - start->cpu_before + slack;

	ck_assert_double_ge(cores, 0);
	assert_between(cores, least / (end->wall_after - start->wall_before),
		       most / (end->wall_before - start->wall_after));
}

void assert_next_window_is_true(struct cpuload_sampler *sampler)
{
	nap_ms(21);

	struct bracket start = bracket_sample(sampler, CLOCK_PROCESS_CPUTIME_ID);

	burn_ms(30);

	struct bracket end = bracket_sample(sampler, CLOCK_PROCESS_CPUTIME_ID);

	assert_status(start.reading.status, CPULOAD_OK);
	assert_status(end.reading.status, CPULOAD_OK);
	assert_true_cores(end.reading.cores, &start, &end, 1e-6);
}

double used_seconds(struct cpuload_reading reading)
{
	assert_status(reading.status, CPULOAD_OK);
	return reading.cores * (double)reading.window_ns / 1e9;
}

pid_t spawn(void (*body)(void))
{
	pid_t pid = fork();

	if (pid == 0) {
		body();
		_exit(0);
	}
	if (pid < 0)
		ck_abort_msg("fork: %s", strerror(errno));
	return pid;
}

void *share_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	ck_assert_ptr_ne(memory, MAP_FAILED);
	return memory;
}

void spin_forever(void)
{
	for (;;)
		burn_ms(1000);
}

void sleep_forever(void)
{
	for (;;)
		pause();
}

void assert_exits_cleanly(pid_t pid)
{
	int status;

	if (waitpid(pid, &status, 0) != pid)
		ck_abort_msg("waitpid: %s", strerror(errno));
	/* A child that failed an assertion has reported it already. */
	if (WIFEXITED(status) && WEXITSTATUS(status) != 0)
		_exit(WEXITSTATUS(status));
	if (WIFSIGNALED(status))
		ck_abort_msg("a child died of signal %d", WTERMSIG(status));
}

void kill_and_reap(pid_t pid)
{
	ck_assert_int_eq(kill(pid, SIGKILL), 0);
	ck_assert_int_eq(waitpid(pid, NULL, 0), pid);
}

void await_state(pid_t pid, char state)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	for (;; nap_ms(1)) {
		char text[256] = "";
		FILE *file = fopen(path, "re");

		ck_assert_ptr_nonnull(file);
		ck_assert_uint_gt(fread(text, 1, sizeof(text) - 1, file), 0);
		fclose(file);
		if (strrchr(text, ')')[2] == state)
			return;
	}
}

static void *serve(void *data)
{
	struct worker *worker = data;

	worker->id = (pid_t)syscall(SYS_gettid);
	for (;;) {
		sem_post(&worker->done);
		sem_wait(&worker->wanted);
		if (worker->work_ms < 0)
			return NULL;
		burn_ms(worker->work_ms);
	}
}

void start_worker(struct worker *worker)
{
	sem_init(&worker->wanted, 0, 0);
	sem_init(&worker->done, 0, 0);
	ck_assert_int_eq(pthread_create(&worker->thread, NULL, serve, worker), 0);
	ck_assert_int_eq(pthread_getcpuclockid(worker->thread, &worker->clock), 0);
	sem_wait(&worker->done);
}

void work_ms(struct worker *worker, long milliseconds)
{
	worker->work_ms = milliseconds;
	sem_post(&worker->wanted);
	sem_wait(&worker->done);
}

void stop_worker(struct worker *worker)
{
	char path[64];

	worker->work_ms = -1;
	sem_post(&worker->wanted);
	pthread_join(worker->thread, NULL);
	snprintf(path, sizeof(path), "/proc/self/task/%d", worker->id);
	while (access(path, F_OK) == 0)
		nap_ms(1);
}

int count_descriptors(void)
{
	DIR *folder = opendir("/proc/self/fd");
	int count = 0;

	if (!folder)
		ck_abort_msg("/proc/self/fd: %s", strerror(errno));
	while (readdir(folder))
		count++;
	closedir(folder);
	/* Without ".", ".." and the descriptor of this listing. */
	return count - 3;
}
