/* Memory stays flat over a long life. The library's clock skips ahead, so each is a full sample. */
#include "support/heap.h"
#include "support/live.h"
#include "support/seam.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const struct {
	int32_t target;
	bool other;
	long samples;
} lives[] = {
	{CPULOAD_TARGET_PROCESS, false, 1000000},    {CPULOAD_TARGET_PROCESS, true, 1000000},
	{CPULOAD_TARGET_SYSTEM, false, 1000000},     {CPULOAD_TARGET_CGROUP, false, 100000},
	{CPULOAD_TARGET_ENVIRONMENT, false, 100000}, {CPULOAD_TARGET_CPUS, false, 100000},
	{CPULOAD_TARGET_THREADS, false, 100000},     {CPULOAD_TARGET_TREE, true, 10000},
	{CPULOAD_TARGET_PROCESSES, false, 10000},
};

static long resident_bytes(void)
{
	char text[128] = "";
	char *second;
	FILE *file = fopen("/proc/self/statm", "re");

	ck_assert(file && fgets(text, sizeof(text), file));
	fclose(file);
	strtol(text, &second, 10);
	return strtol(second, NULL, 10) * sysconf(_SC_PAGESIZE);
}

static void take_samples(struct cpuload_sampler *sampler, long count)
{
	while (count-- > 0) {
		skip_ms(25);
		if (sample(sampler).status == CPULOAD_TOO_SOON)
			ck_abort_msg("the clock did not skip");
	}
}

TEST_EACH(memory_stays_flat_and_no_descriptor_is_left, lives)
{
	struct cpuload_sampler *sampler =
		SAMPLER(.target = lives[_i].target,
			.pid = lives[_i].other ? spawn(sleep_forever) : 0);
	long samples = scaled(lives[_i].samples / 50, lives[_i].samples);
	/* These hold a row for each process of the machine, and those come and go. */
	long allowance = lives[_i].samples == 10000 ? 256 << 10 : 0;
	int descriptors = count_descriptors();

	take_samples(sampler, 100);

	long resident = resident_bytes();

	heap_start_counting();
	take_samples(sampler, samples);

	long growth = heap_use().bytes;

	ck_assert_int_le(growth, allowance);
	ck_assert_int_le(resident_bytes() - resident, 2 << 20);
	ck_assert_int_eq(count_descriptors(), descriptors);
}
