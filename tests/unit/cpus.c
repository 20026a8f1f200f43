/* The list of CPUs. */
#include "support/recording.h"

/* CPU n is busy for n % 100 ticks a second. */
static void put_cpus(const int *numbers, int count, int second)
{
	FILE *file = begin_file("proc/stat");
	long long busy = 0;

	for (int i = 0; i < count; i++)
		busy += numbers[i] % 100 * second;
	fprintf(file, "cpu  %lld 0 0 %lld 0 0 0 0 0 0\n", busy, 100LL * second * count - busy);
	for (int i = 0; i < count; i++)
		fprintf(file, "cpu%d %d 0 0 %d 0 0 0 0 0 0\n", numbers[i],
			numbers[i] % 100 * second, (100 - numbers[i] % 100) * second);
	fputs("intr 0\n", file);
	end_file(file);
	drop("sys");
	pass(1);
}

static struct cpuload_sampler *start_with(const int *numbers, int count)
{
	record_machine(1);
	put_cpus(numbers, count, 10);
	return RECORDED(.target = CPULOAD_TARGET_CPUS);
}

static void assert_rows(struct cpuload_sampler *sampler, const int *numbers, int count)
{
	ck_assert_uint_eq(cpuload_row_count(sampler), count);
	for (int i = 0; i < count; i++) {
		struct cpuload_reading row = row_at(sampler, i);

		ck_assert_int_eq(row.id, numbers[i]);
		assert_load(row, numbers[i] % 100 / 100.0);
		ck_assert(row.capacity == 1 && row.limit == CPULOAD_LIMIT_ONE_CPU);
	}
}

TEST(cpus_with_gaps_are_keyed_by_number)
{
	static const int numbers[] = {0, 1, 4, 300};
	struct cpuload_sampler *sampler = start_with(numbers, 4);

	assert_unavailable(row_of(sampler, 300), CPULOAD_NOT_YET);
	put_cpus(numbers, 4, 11);

	struct cpuload_reading total = sample(sampler);

	assert_load(total, 0.05 / 4);
	assert_near(total.capacity, 4);
	assert_rows(sampler, numbers, 4);
}

TEST(each_of_2048_cpus_has_its_own_figure)
{
	static int numbers[2048];

	for (int i = 0; i < LENGTH(numbers); i++)
		numbers[i] = i;

	struct cpuload_sampler *sampler = start_with(numbers, LENGTH(numbers));

	put_cpus(numbers, LENGTH(numbers), 11);
	assert_capacity(sample(sampler), 2048);
	assert_rows(sampler, numbers, LENGTH(numbers));
}

TEST(cpu_that_goes_offline_and_returns_costs_only_the_total_and_itself)
{
	static const int all[] = {10, 20, 30};
	static const int fewer[] = {10, 30};
	struct cpuload_sampler *cpus = start_with(all, 3);
	struct cpuload_sampler *system = RECORDED(.target = CPULOAD_TARGET_SYSTEM);

	put_cpus(fewer, 2, 11);
	assert_unavailable(sample(system), CPULOAD_CPUS_CHANGED);
	assert_unavailable(sample(cpus), CPULOAD_CPUS_CHANGED);
	assert_load(row_of(cpus, 10), 0.1);
	assert_unavailable(row_of(cpus, 20), CPULOAD_CPUS_CHANGED);
	assert_load(row_of(cpus, 30), 0.3);

	put_cpus(fewer, 2, 12);
	assert_load(sample(system), 0.2);
	assert_capacity(sample(cpus), 2);
	assert_rows(cpus, fewer, 2);

	put_cpus(all, 3, 13);
	assert_unavailable(sample(system), CPULOAD_CPUS_CHANGED);
	assert_unavailable(sample(cpus), CPULOAD_CPUS_CHANGED);
	assert_load(row_of(cpus, 10), 0.1);
	assert_unavailable(row_of(cpus, 20), CPULOAD_CPUS_CHANGED);
	assert_load(row_of(cpus, 30), 0.3);

	put_cpus(all, 3, 14);
	assert_load(sample(system), 0.2);
	assert_capacity(sample(cpus), 3);
	assert_rows(cpus, all, 3);
}

static const int swaps[][2][2] = {{{10, 20}, {10, 21}}, {{10, 13}, {11, 12}}, {{1, 2}, {1, 66}}};

TEST_EACH(other_cpus_of_the_same_count_are_a_change, swaps)
{
	start_with(swaps[_i][0], 2);

	struct cpuload_sampler *system = RECORDED(.target = CPULOAD_TARGET_SYSTEM);

	put_cpus(swaps[_i][1], 2, 11);
	assert_unavailable(sample(system), CPULOAD_CPUS_CHANGED);
	put_cpus(swaps[_i][1], 2, 12);
	assert_load(sample(system), (swaps[_i][1][0] + swaps[_i][1][1]) / 200.0);
}

TEST(one_cpu_whose_counter_fell_leaves_the_others_good)
{
	record_machine(2);

	struct cpuload_sampler *sampler = RECORDED(.target = CPULOAD_TARGET_CPUS);

	put("proc/stat", "cpu  1035 0 0 16175 0 0 0 0 0 0\n"
			 "cpu0 10 0 0 8100 0 0 0 0 0 0\ncpu1 1025 0 0 8075 0 0 0 0 0 0\n");
	pass(1);
	assert_unavailable(sample(sampler), CPULOAD_COUNTER_FELL);
	assert_unavailable(row_of(sampler, 0), CPULOAD_COUNTER_FELL);
	assert_load(row_of(sampler, 1), 0.25);
	ck_assert_double_ge(row_of(sampler, 0).cpu_seconds, 10);
}

TEST(idle_may_slip_two_ticks_for_each_cpu)
{
	record_machine(8);

	struct cpuload_sampler *sampler = RECORDED(.target = CPULOAD_TARGET_SYSTEM);

	put_system_ticks(1100, 7998);
	pass(1);
	assert_load(sample(sampler), 1);
}

TEST(failed_round_has_no_rows_and_keeps_their_baselines)
{
	static const int numbers[] = {10, 20};
	struct cpuload_sampler *sampler = start_with(numbers, 2);

	drop("proc/stat");
	pass(1);
	assert_near(sample(sampler).load, -1);
	ck_assert_uint_eq(cpuload_row_count(sampler), 0);
	put_cpus(numbers, 2, 12);
	ck_assert_int_eq(sample(sampler).window_ns, 2000000000);
	assert_rows(sampler, numbers, 2);
}
