/* The error of a thread's load over 50 ms windows, against the thread's own clock. */
#include "stage.h"

#include <malloc.h>
#include <time.h>
#include <unistd.h>

enum { WINDOWS = 100, WINDOW_US = 50000 };

static int64_t thread_ns(void)
{
	struct timespec used;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	return used.tv_sec * INT64_C(1000000000) + used.tv_nsec;
}

int main(void)
{
	struct cpuload_config config = {.size = sizeof(config)};
	struct cpuload_reading reading = {.size = sizeof(reading)};
	struct cpuload_sampler *sampler;
	double error_sum = 0;
	double worst = 0;

	/* The allocator's first use takes memory of its own. */
	void *volatile first = malloc(1);
	size_t heap_before = mallinfo2().uordblks;

	require(!cpuload_sampler_new(&config, &sampler), "cpuload_sampler_new");
	cpuload_sample(sampler, &reading);

	int64_t wall_ns = now_ns();
	int64_t used_ns = thread_ns();
	for (int window = 0; window < WINDOWS; window++) {
		int work_us = window * 7919 % WINDOW_US;

		while (now_ns() < wall_ns + work_us * INT64_C(1000))
			continue;
		usleep((unsigned)(WINDOW_US - work_us));
		require(cpuload_sample(sampler, &reading) == CPULOAD_OK, "cpuload_sample");

		int64_t wall_end_ns = now_ns();
		int64_t used_end_ns = thread_ns();
		double cores = (double)(used_end_ns - used_ns) / (double)(wall_end_ns - wall_ns);
		double error =
			cores > reading.cores ? cores - reading.cores : reading.cores - cores;

		error_sum += error;
		worst = error > worst ? error : worst;
		wall_ns = wall_end_ns;
		used_ns = used_end_ns;
	}

	size_t heap = mallinfo2().uordblks - heap_before;
	printf("\nError over %d windows of 50 ms, in cores: mean %.5f, worst %.5f. "
	       "The sampler keeps %zu bytes.\n",
	       WINDOWS, error_sum / WINDOWS, worst, heap);
	cpuload_sampler_free(sampler);
	free(first);
	return 0;
}
