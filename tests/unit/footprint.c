/* What a sampler holds: descriptors and memory. */
#include "support/heap.h"
#include "support/live.h"
#include "support/seam.h"
#include "support/tasks.h"

#include <signal.h>

TEST_TIMES(no_descriptor_is_held_between_calls, TARGET_COUNT)
{
	int before = count_descriptors();
	struct cpuload_sampler *sampler = SAMPLER(.target = _i, .flags = EVERY_FIGURE);
	struct cpuload_reading row = {.size = sizeof(row)};
	char name[64];

	for (int round = 0; round < 2; round++) {
		sample(sampler);
		cpuload_row_inspect(sampler, 0, CPULOAD_WITH_METRICS, &row);
		cpuload_name(sampler, 0, name, sizeof(name));
		ck_assert_int_eq(count_descriptors(), before);
		cpuload_after_restore();
		ck_assert_int_eq(count_descriptors(), before);
	}
	ck_assert_int_gt(files_opened(), 0);
}

TEST(new_sampler_reads_nothing)
{
	for (int32_t target = 0; target < TARGET_COUNT; target++)
		SAMPLER(.target = target, .flags = EVERY_FIGURE);
	ck_assert_int_eq(files_opened(), 0);
}

static long allocations_in_sample(struct cpuload_sampler *sampler)
{
	struct cpuload_reading reading = {.size = sizeof(reading)};

	heap_start_counting();
	cpuload_sample(sampler, &reading);
	cpuload_row(sampler, 0, &reading);
	return heap_use().allocations;
}

TEST(steady_samples_allocate_nothing_also_when_they_read_the_limits_again)
{
	pid_t other = spawn(sleep_forever);
	struct cpuload_sampler *samplers[] = {
		SAMPLER(.flags = EVERY_FIGURE),
		SAMPLER(.pid = other, .flags = EVERY_FIGURE),
		SAMPLER(.target = CPULOAD_TARGET_SYSTEM, .flags = EVERY_FIGURE),
		SAMPLER(.target = CPULOAD_TARGET_CGROUP, .flags = EVERY_FIGURE),
		SAMPLER(.target = CPULOAD_TARGET_ENVIRONMENT, .flags = EVERY_FIGURE),
		SAMPLER(.target = CPULOAD_TARGET_CPUS, .flags = EVERY_FIGURE),
		SAMPLER(.target = CPULOAD_TARGET_THREADS, .flags = EVERY_FIGURE),
	};
	static const int pauses_ms[] = {25, 25, 25, 1001, 25};

	for (int round = 0; round < LENGTH(pauses_ms); round++) {
		nap_ms(pauses_ms[round]);
		for (int i = 0; i < LENGTH(samplers); i++) {
			long allocations = allocations_in_sample(samplers[i]);

			ck_assert_msg(round < 2 || allocations == 0, "sampler %d, round %d: %ld", i,
				      round, allocations);
		}
	}
}

/* On a live machine these grow with other people's processes. */
TEST(steady_trees_and_process_lists_allocate_nothing)
{
	record_machine(2);
	add_process(100, 1);
	add_process(200, 100);

	struct cpuload_sampler *tree = RECORDED(.target = CPULOAD_TARGET_TREE, .pid = 100);
	struct cpuload_sampler *all = RECORDED(.target = CPULOAD_TARGET_PROCESSES);

	for (int round = 0; round < 4; round++) {
		pass(1);

		long allocations = allocations_in_sample(tree) + allocations_in_sample(all);

		ck_assert_msg(round == 0 || allocations == 0, "round %d: %ld", round, allocations);
	}
}

/* Heap bytes that a sampler keeps after three rounds. Freeing it must return them all. */
static long kept_bytes(struct cpuload_config config)
{
	struct cpuload_reading reading = {.size = sizeof(reading)};
	struct cpuload_sampler *sampler;

	config.size = sizeof(config);
	heap_start_counting();
	cpuload_sampler_new(&config, &sampler);
	for (int round = 0; round < 3; round++) {
		nap_ms(21);
		cpuload_sample(sampler, &reading);
	}

	long kept = heap_use().bytes;

	cpuload_sampler_free(sampler);

	long leaked = heap_use().bytes;

	assert_status(reading.status, CPULOAD_OK);
	ck_assert_int_eq(leaked, 0);
	ck_assert_int_gt(kept, 0);
	return kept;
}

TEST(process_sampler_keeps_under_4_kb)
{
	ck_assert_int_lt(kept_bytes((struct cpuload_config){.pid = 0}), 4096);
	ck_assert_int_lt(kept_bytes((struct cpuload_config){.pid = spawn(sleep_forever)}), 4096);
}

static void *rest(void *unused)
{
	sleep_forever();
	return unused;
}

/* Arrays that double are at their emptiest just past a power of two. */
TEST(list_keeps_under_256_bytes_for_each_row)
{
	static const int sizes[] = {520, 1000, 1030};
	pthread_attr_t small;
	pthread_t thread;
	int threads = 1;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 256 << 10);
	for (int i = 0; i < LENGTH(sizes); i++) {
		for (; threads < sizes[i]; threads++)
			ck_assert_int_eq(pthread_create(&thread, &small, rest, NULL), 0);
		ck_assert_int_lt(
			kept_bytes((struct cpuload_config){.target = CPULOAD_TARGET_THREADS}),
			256L * threads);
	}
}

TEST(library_starts_no_thread_and_touches_no_signal)
{
	struct sigaction before[32] = {0};
	struct sigaction after;

	for (int number = 1; number < 32; number++)
		sigaction(number, NULL, &before[number]);
	for (int32_t target = 0; target < TARGET_COUNT; target++)
		sample(SAMPLER(.target = target, .flags = EVERY_FIGURE));
	cpuload_before_checkpoint();
	cpuload_after_restore();
	for (int number = 1; number < 32; number++)
		ck_assert(sigaction(number, NULL, &after) == 0 &&
			  after.sa_handler == before[number].sa_handler);
	ck_assert_uint_eq(cpuload_row_count(STARTED(.target = CPULOAD_TARGET_THREADS)), 1);
}
