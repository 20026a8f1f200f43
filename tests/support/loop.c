#include "loop.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "work.h"

/* Short, so that many dumps land inside a sample. */
enum { LONGEST_PAUSE_US = 4000 };

struct loop {
	struct cpuload_sampler *sampler;
	int index;
	int row;
	unsigned seed;
	char *truth_path;
};

struct mark {
	uint64_t events;
	int64_t time_ns;
	char truth[160];
};

/* Shared with the test, which raises it while this process is dumped, and around the hooks. */
static const _Atomic uint64_t *events;
static int records;

void loop_prepare(const char *folder)
{
	int directory = open(folder, O_DIRECTORY);
	int file = openat(directory, "events", O_RDONLY);

	events = mmap(NULL, sizeof(*events), PROT_READ, MAP_SHARED, file, 0);
	records = openat(directory, "records", O_WRONLY | O_APPEND | O_CREAT, 0644);
	require(events != MAP_FAILED && records >= 0, folder);
	close(file);
	close(directory);
}

/* Not from /proc: with a file of one of its threads open, a process cannot be restored. */
static int64_t own_cpu_us(int thread)
{
	struct rusage usage;

	/* The kernel's name for the scheduler's clock of a thread. */
	if (thread > 0)
		return now_ns((clockid_t)(~(unsigned)thread << 3 | 6)) / 1000;
	getrusage(RUSAGE_SELF, &usage);
	return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * INT64_C(1000000) +
	       usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
}

static void read_truth(const struct loop *loop, char *text, size_t size)
{
	const char *path = loop->truth_path;
	ssize_t length;
	int file;

	if (!path) {
		snprintf(text, size, "%" PRId64, own_cpu_us(loop->row));
		return;
	}
	file = open(path, O_RDONLY);
	length = read(file, text, size - 1);
	require(length > 0, path);
	close(file);
	text[length] = '\0';
	for (char *end = text; (end = strchr(end, '\n'));)
		*end = ';';
}

static void take_mark(const struct loop *loop, struct mark *mark)
{
	do {
		mark->events = *events;
		mark->time_ns = now_ns(CLOCK_MONOTONIC);
		read_truth(loop, mark->truth, sizeof(mark->truth));
	} while (mark->events != *events);
}

/* A round that has no such row stands for it. */
static void choose_row(const struct loop *loop, struct cpuload_reading *reading)
{
	struct cpuload_reading row = {.size = sizeof(row)};

	for (uint32_t i = 0; i < cpuload_row_count(loop->sampler); i++) {
		cpuload_row(loop->sampler, i, &row);
		if (row.id == loop->row)
			*reading = row;
	}
}

static _Noreturn void *run_loop(void *argument)
{
	struct loop *loop = argument;

	for (;;) {
		struct cpuload_reading reading = {.size = sizeof(reading)};
		struct mark before, after;

		take_mark(loop, &before);
		cpuload_sample(loop->sampler, &reading);
		take_mark(loop, &after);
		choose_row(loop, &reading);
		if (reading.status == CPULOAD_TOO_SOON)
			before.truth[0] = after.truth[0] = '\0';
		dprintf(records,
			"%d|%s|%.17g|%.17g|%.17g|%" PRId64 "|%.9f|%" PRIu64 "|%" PRId64
			"|%s|%" PRIu64 "|%" PRId64 "|%s\n",
			loop->index, cpuload_status_name(reading.status), reading.load,
			reading.cores, reading.capacity, reading.window_ns, reading.cpu_seconds,
			before.events, before.time_ns, before.truth, after.events, after.time_ns,
			after.truth);
		sleep_us(rand_r(&loop->seed) % LONGEST_PAUSE_US);
	}
}

void loop_start(struct cpuload_sampler *sampler, int index, int row, unsigned seed,
		const char *truth_path)
{
	struct loop *loop = malloc(sizeof(*loop));
	pthread_t thread;

	require(loop != NULL, "malloc");
	*loop = (struct loop){sampler, index, row, seed, truth_path ? strdup(truth_path) : NULL};
	require(pthread_create(&thread, NULL, run_loop, loop) == 0, "pthread_create");
}
