/* Memory stays flat over a long life. The library's clock skips ahead, so each is a full sample. */
#include "support/heap.h"
#include "support/live.h"
#include "support/seam.h"
#include "support/tasks.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* What holds something for each process of the machine is steady only in a recording. */
enum subject { OWN, OTHER, IN_RECORDING };

static const struct {
	int32_t target;
	enum subject subject;
	long samples;
} lives[] = {
	{CPULOAD_TARGET_PROCESS, OWN, 1000000},          {CPULOAD_TARGET_PROCESS, OTHER, 1000000},
	{CPULOAD_TARGET_SYSTEM, OWN, 1000000},           {CPULOAD_TARGET_CGROUP, OWN, 100000},
	{CPULOAD_TARGET_ENVIRONMENT, OWN, 100000},       {CPULOAD_TARGET_CPUS, OWN, 100000},
	{CPULOAD_TARGET_THREADS, OWN, 100000},           {CPULOAD_TARGET_TREE, IN_RECORDING, 10000},
	{CPULOAD_TARGET_PROCESSES, IN_RECORDING, 10000},
};

static struct cpuload_sampler *watch(int32_t target, enum subject subject)
{
	if (subject != IN_RECORDING)
		return SAMPLER(.target = target,
			       .pid = subject == OTHER ? spawn(sleep_forever) : 0);
	record_machine(2);
	add_process(100, 1);
	add_process(200, 100);
	return UNSTARTED(.target = target, .pid = 100);
}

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
	static long uptime = 1000;

	while (count-- > 0) {
		skip_ms(25);
		if (*recording_root())
			put("proc/uptime", "%ld.00 0.00\n", ++uptime);
		if (sample(sampler).status == CPULOAD_TOO_SOON)
			ck_abort_msg("the clock did not skip");
	}
}

TEST_EACH(memory_stays_flat_and_no_descriptor_is_left, lives)
{
	struct cpuload_sampler *sampler = watch(lives[_i].target, lives[_i].subject);
	long samples = scaled(lives[_i].samples / 50, lives[_i].samples);
	int descriptors = count_descriptors();

	take_samples(sampler, 100);

	long resident = resident_bytes();

	heap_start_counting();
	take_samples(sampler, samples);

	long growth = heap_use().bytes;

	ck_assert_int_eq(growth, 0);
	/* Writing a recording allocates, and AddressSanitizer holds on to what is freed. */
	if (lives[_i].subject != IN_RECORDING)
		ck_assert_int_le(resident_bytes() - resident, 2 << 20);
	ck_assert_int_eq(count_descriptors(), descriptors);
}
