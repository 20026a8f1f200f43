/* The machine's load, from recorded versions of /proc/stat. */
#include "support/tasks.h"

#include <errno.h>
#include <stdlib.h>

#define BASELINE "1000 0 500 8000 200 0 0 50 0 0"

static void put_columns(const char *columns)
{
	put("proc/stat", "cpu  %s\ncpu0 %s\nintr 5 5\nbtime 1700000000\n", columns, columns);
}

static struct cpuload_sampler *start_at(const char *columns, int32_t target)
{
	record_machine(1);
	put_columns(columns);
	return RECORDED(.target = target, .flags = CPULOAD_WITH_SPLIT);
}

static struct cpuload_reading second_later(struct cpuload_sampler *sampler, const char *columns)
{
	put_columns(columns);
	pass(1);
	return sample(sampler);
}

static void assert_recovers(struct cpuload_sampler *sampler, const char *columns)
{
	char next[256];
	char *rest;
	unsigned long long user = strtoull(columns, &rest, 10);
	unsigned long long nice = strtoull(rest, &rest, 10);
	unsigned long long system = strtoull(rest, &rest, 10);
	unsigned long long idle = strtoull(rest, &rest, 10);

	snprintf(next, sizeof(next), "%llu %llu %llu %llu%s", user + 35, nice, system, idle + 65,
		 rest);
	assert_load(second_later(sampler, next), 0.35);
}

/* Checks the total and the row of its only CPU, and the window after. */
static struct cpuload_reading assert_window(const char *columns, int32_t status, double load)
{
	struct cpuload_sampler *system = start_at(BASELINE, CPULOAD_TARGET_SYSTEM);
	struct cpuload_sampler *cpus = RECORDED(.target = CPULOAD_TARGET_CPUS);
	struct cpuload_reading reading = second_later(system, columns);

	assert_status(reading.status, status);
	assert_near(reading.load, load);
	assert_near(sample(cpus).load, load);
	assert_status(row_of(cpus, 0).status, status);
	assert_near(row_of(cpus, 0).load, load);

	assert_recovers(system, columns);
	sample(cpus);
	assert_load(row_of(cpus, 0), 0.35);
	return reading;
}

TEST(guest_time_is_inside_user_time)
{
	assert_window("1050 0 500 8050 200 0 0 50 50 0", CPULOAD_OK, 0.5);
}

TEST(guest_nice_time_is_inside_nice_time)
{
	assert_window("1000 50 500 8050 200 0 0 50 0 50", CPULOAD_OK, 0.5);
}

TEST(iowait_is_idle)
{
	assert_near(assert_window("1010 0 500 8000 290 0 0 50 0 0", CPULOAD_OK, 0.1).iowait, 0.9);
}

TEST(interrupts_are_work)
{
	assert_window("1060 0 510 8000 200 10 20 50 0 0", CPULOAD_OK, 1.0);
}

TEST(time_may_move_from_iowait_to_idle)
{
	assert_window("1020 0 500 8085 195 0 0 50 0 0", CPULOAD_OK, 0.2);
}

TEST(idle_may_slip_back_a_tick_or_two)
{
	assert_window("1100 0 500 7999 200 0 0 50 0 0", CPULOAD_OK, 1.0);
	assert_window("1100 0 500 7998 200 0 0 50 0 0", CPULOAD_OK, 1.0);
}

TEST(idle_that_falls_by_three_ticks_is_a_discontinuity)
{
	assert_window("1100 0 500 7997 200 0 0 50 0 0", CPULOAD_COUNTER_FELL, -1);
}

TEST(busy_time_that_falls_is_a_discontinuity)
{
	assert_window("999 0 500 8100 200 0 0 50 0 0", CPULOAD_COUNTER_FELL, -1);
}

TEST(steal_is_in_neither_term_and_is_reported_apart)
{
	assert_near(assert_window("1030 0 500 8020 200 0 0 100 0 0", CPULOAD_OK, 0.6).steal, 0.5);
}

TEST(window_that_was_mostly_stolen_is_plausible)
{
	assert_near(assert_window("1005 0 500 8005 200 0 0 140 0 0", CPULOAD_OK, 0.5).steal, 0.9);
}

TEST(steal_that_falls_on_every_sample_costs_only_the_steal_figure)
{
	static const char *const samples[] = {"1030 0 510 8060 200 0 0 10 0 0",
					      "1060 0 520 8120 200 0 0 5 0 0",
					      "1090 0 530 8180 200 0 0 1 0 0"};
	struct cpuload_sampler *sampler = start_at(BASELINE, CPULOAD_TARGET_SYSTEM);

	for (int i = 0; i < LENGTH(samples); i++) {
		struct cpuload_reading reading = second_later(sampler, samples[i]);

		assert_load(reading, 0.4);
		assert_near(reading.steal, -1);
	}
	assert_figure(second_later(sampler, "1120 0 530 8240 200 0 0 11 0 0"), steal, 0.1);
}

TEST(idle_that_collapses_after_suspend_is_unavailable)
{
	assert_window("1010 0 505 3000 20 0 0 50 0 0", CPULOAD_COUNTER_FELL, -1);
}

TEST(far_more_ticks_than_the_window_holds_are_unavailable)
{
	assert_window("901000 0 500 9008000 200 0 0 50 0 0", CPULOAD_IMPLAUSIBLE, -1);
	assert_window("1125 0 500 8125 200 0 0 50 0 0", CPULOAD_IMPLAUSIBLE, -1);
}

TEST(far_fewer_ticks_than_the_window_holds_are_unavailable)
{
	assert_window("1001 0 500 8000 200 0 0 50 0 0", CPULOAD_IMPLAUSIBLE, -1);
	assert_window("1005 0 500 8005 200 0 0 50 0 0", CPULOAD_IMPLAUSIBLE, -1);
}

TEST(ticks_somewhat_off_the_window_are_good)
{
	assert_window("1090 0 500 8090 200 0 0 50 0 0", CPULOAD_OK, 0.5);
	assert_window("1015 0 500 8015 200 0 0 50 0 0", CPULOAD_OK, 0.5);
}

TEST(sandbox_of_zeros_has_no_system_load_but_a_process_load)
{
	const char *zeros = "0 0 0 0 0 0 0 0 0 0";

	record_machine(1);
	put_columns(zeros);

	struct task *task = add_process(100, 1);
	struct cpuload_sampler *process = RECORDED(.pid = 100);
	struct cpuload_sampler *system = UNSTARTED(.target = CPULOAD_TARGET_SYSTEM);

	assert_unavailable(sample(system), CPULOAD_UNSUPPORTED);
	task->user += 50;
	assert_unavailable(second_later(system, zeros), CPULOAD_UNSUPPORTED);
	assert_load(sample(process), 0.5);
	put_columns(BASELINE);
	assert_recovers(take_baseline(system), BASELINE);
}

TEST(window_in_which_no_tick_passed_has_no_figure)
{
	struct cpuload_sampler *sampler = start_at(BASELINE, CPULOAD_TARGET_SYSTEM);

	pass(0.02);
	assert_unavailable(sample(sampler), CPULOAD_IMPLAUSIBLE);
	assert_recovers(sampler, BASELINE);
}

TEST(counters_above_2_to_the_53_keep_their_precision)
{
	struct cpuload_sampler *sampler = start_at(
		"9007199254740993 0 500 36028797018963971 200 0 0 50 0 0", CPULOAD_TARGET_SYSTEM);

	assert_load(
		second_later(sampler, "9007199254741018 0 500 36028797018964046 200 0 0 50 0 0"),
		0.25);
}

static const struct {
	const char *columns_after_idle;
	const char *before;
	const char *between;
	const char *after;
} oddities[] = {
	{" 200 0 0 50", "", "", ""},
	{" 200 0 0 50 0 0 77 88", "", "", ""},
	{" 200 0 0 50 0 0", "\n", "", ""},
	{" 200 0 0 50 0 0", "", "\n", ""},
	{" 200 0 0 50 0 0", "", "", "\nctxt 4\n"},
	{" 200 0 0 50 0 0", "", "", "processes -5\n"},
};

TEST_EACH(other_columns_and_lines_change_nothing, oddities)
{
	record_machine(1);

	struct cpuload_sampler *sampler = UNSTARTED(.target = CPULOAD_TARGET_CPUS);

	for (int second = 0; second < 3; second++) {
		char columns[128];

		snprintf(columns, sizeof(columns), "%d 0 500 %d%s", 1000 + 30 * second,
			 8000 + 70 * second, oddities[_i].columns_after_idle);
		put("proc/stat", "%scpu  %s\n%scpu0 %s\n%s", oddities[_i].before, columns,
		    oddities[_i].between, columns, oddities[_i].after);
		pass(1);
		assert_near(sample(sampler).load, second ? 0.3 : -1);
		assert_near(row_of(sampler, 0).load, second ? 0.3 : -1);
	}
}

TEST(interrupt_line_of_200_kb_changes_nothing)
{
	struct cpuload_sampler *sampler = start_at(BASELINE, CPULOAD_TARGET_SYSTEM);
	FILE *file = begin_file("proc/stat");

	fputs("cpu  1030 0 500 8070 200 0 0 50 0 0\ncpu0 1030 0 500 8070 200 0 0 50 0 0\nintr",
	      file);
	for (int i = 0; i < 100000; i++)
		fputs(" 0", file);
	fputs("\nbtime 1700000000\n", file);
	end_file(file);
	pass(1);
	assert_load(sample(sampler), 0.3);
}

TEST(proc_with_only_pids_has_no_system_load_but_a_process_load)
{
	record_machine(1);
	drop("proc/stat");
	drop("proc/sys");

	struct task *task = add_process(100, 1);
	struct cpuload_sampler *process = RECORDED(.pid = 100);
	struct cpuload_sampler *system = UNSTARTED(.target = CPULOAD_TARGET_SYSTEM);
	struct cpuload_reading reading = sample(system);

	assert_unavailable(reading, CPULOAD_READ_FAILED);
	ck_assert_int_eq(reading.error_number, ENOENT);
	ck_assert_str_eq(cpuload_failed_path(system), rooted("proc/stat"));
	task->user += 50;
	pass(1);
	assert_load(sample(process), 0.5);

	put_columns(BASELINE);
	assert_recovers(take_baseline(system), BASELINE);
}

TEST(system_reading_has_cores_capacity_window_and_total)
{
	record_machine(4);

	struct cpuload_sampler *sampler = RECORDED(.target = CPULOAD_TARGET_SYSTEM);

	put_system_ticks(1050, 8150);
	pass(2);

	struct cpuload_reading reading = sample(sampler);

	assert_load(reading, 0.25);
	assert_near(reading.cores, 1);
	assert_near(reading.capacity, 4);
	assert_near(reading.cpu_seconds, 42);
	ck_assert_int_eq(reading.window_ns, 2000000000);
	ck_assert_int_eq(reading.limit, CPULOAD_LIMIT_CPUS);
	ck_assert_int_eq(reading.id, -1);
}

TEST(new_boot_whose_counters_overtook_is_unavailable)
{
	struct cpuload_sampler *sampler = start_at(BASELINE, CPULOAD_TARGET_SYSTEM);
	const char *columns = "1050 0 500 8050 200 0 0 50 0 0";

	reboot_machine();
	assert_unavailable(second_later(sampler, columns), CPULOAD_REPLACED);
	assert_recovers(sampler, columns);
}
