/* Memory, descriptors, faults, switches, I/O and run-queue wait. */
#include "support/live.h"
#include "support/seam.h"
#include "support/tasks.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

static void put_io(int scale)
{
	put("proc/100/io",
	    "rchar: %d\nwchar: %d\nsyscr: 1\nsyscw: 2\nread_bytes: %d\nwrite_bytes: %d\n"
	    "cancelled_write_bytes: 3\n",
	    5000 * scale, 6000 * scale, 700 * scale, 800 * scale);
}

static void put_descriptor_limit(const char *soft)
{
	put("proc/100/limits",
	    "Limit                     Soft Limit           Hard Limit           Units     \n"
	    "Max file size             unlimited            unlimited            bytes     \n"
	    "Max open files            %-20s 524288               files     \n",
	    soft);
}

static void set_counters(struct task *task, int scale)
{
	task->minor_faults = 100ULL * scale;
	task->major_faults = 2ULL * scale;
	task->voluntary_switches = 30ULL * scale;
	task->involuntary_switches = 4ULL * scale;
	task->run_queue_wait_ns = 9000ULL * scale;
	put_io(scale);
	pass(1);
}

static void assert_totals(struct cpuload_reading reading, int64_t scale)
{
	ck_assert_int_eq(reading.minor_faults, 100 * scale);
	ck_assert_int_eq(reading.major_faults, 2 * scale);
	ck_assert_int_eq(reading.voluntary_switches, 30 * scale);
	ck_assert_int_eq(reading.involuntary_switches, 4 * scale);
	ck_assert_int_eq(reading.run_queue_wait_ns, 9000 * scale);
	ck_assert_int_eq(reading.read_bytes, 5000 * scale);
	ck_assert_int_eq(reading.written_bytes, 6000 * scale);
	ck_assert_int_eq(reading.storage_read_bytes, 700 * scale);
	ck_assert_int_eq(reading.storage_written_bytes, 800 * scale);
}

static struct task *record_process(void)
{
	record_machine(1);

	struct task *task = add_process(100, 1);

	task->resident_pages = 300;
	task->virtual_bytes = 1ULL << 33;
	put_link("proc/100/fd/0", "/dev/null");
	put_link("proc/100/fd/1", "pipe:[7]");
	put_link("proc/100/fd/90", "socket:[8]");
	put_descriptor_limit("1024");
	set_counters(task, 10);
	return task;
}

TEST(each_metric_comes_from_its_own_field_in_its_own_unit)
{
	record_process();

	struct cpuload_sampler *all = RECORDED(.target = CPULOAD_TARGET_PROCESSES);
	struct cpuload_reading readings[] = {
		sample(UNSTARTED(.pid = 100, .flags = CPULOAD_WITH_METRICS)),
		inspect_row_of(all, 100, CPULOAD_WITH_METRICS)};

	for (int i = 0; i < LENGTH(readings); i++) {
		assert_totals(readings[i], 10);
		ck_assert_int_eq(readings[i].resident_bytes, 300 * sysconf(_SC_PAGESIZE));
		ck_assert_int_eq(readings[i].virtual_bytes, 1LL << 33);
		ck_assert_int_eq(readings[i].threads, 1);
		ck_assert_int_eq(readings[i].open_descriptors, 3);
		ck_assert_int_eq(readings[i].descriptor_limit, 1024);
	}
}

TEST(unlimited_descriptors_are_the_largest_number)
{
	record_process();
	put_descriptor_limit("unlimited");
	ck_assert_int_eq(
		sample(UNSTARTED(.pid = 100, .flags = CPULOAD_WITH_METRICS)).descriptor_limit,
		INT64_MAX);
}

static const int scales_after_restore[] = {1, 25};

TEST_EACH(totals_carry_on_across_a_restore, scales_after_restore)
{
	struct task *task = record_process();
	struct cpuload_sampler *sampler =
		RECORDED(.pid = 100, .flags = CPULOAD_WITH_METRICS | CPULOAD_FOLLOW);
	int scale = scales_after_restore[_i];

	task->start += 2400;
	set_counters(task, scale);
	assert_totals(sample(sampler), 10 + scale);
	set_counters(task, scale + 2);
	assert_totals(sample(sampler), 12 + scale);
	remove_task(task);
	pass(1);

	struct cpuload_reading away = sample(sampler);

	assert_totals(away, 12 + scale);
	ck_assert(away.resident_bytes == -1 && away.threads == -1);
}

TEST(denied_metric_costs_no_other_figure_and_is_not_counted_twice_later)
{
	struct task *task = record_process();
	struct cpuload_sampler *sampler = RECORDED(.pid = 100, .flags = CPULOAD_WITH_METRICS);

	fail_calls(CALL_OPEN, "100/io", EACCES);
	set_counters(task, 11);

	struct cpuload_reading reading = sample(sampler);

	assert_figure(reading, minor_faults, 1100);
	ck_assert(reading.read_bytes == -1 || reading.read_bytes == 50000);
	intercept(NULL);
	set_counters(task, 12);
	assert_totals(sample(sampler), 12);
}

TEST(switches_and_waits_cover_all_threads_and_do_not_fall_when_one_exits)
{
	struct task *task = record_process();
	struct task *thread = add_thread(task, 101);

	thread->voluntary_switches = 5000;
	thread->run_queue_wait_ns = 1000000;
	pass(0);

	struct cpuload_sampler *sampler = RECORDED(.pid = 100, .flags = CPULOAD_WITH_METRICS);

	pass(1);
	assert_figure(sample(sampler), voluntary_switches, 5300);
	remove_task(thread);
	pass(1);

	struct cpuload_reading reading = sample(sampler);

	ck_assert_int_eq(reading.voluntary_switches, 5300);
	ck_assert_int_eq(reading.run_queue_wait_ns, 1090000);
	set_counters(task, 11);
	assert_figure(sample(sampler), voluntary_switches, 5330);
}

TEST(own_metrics_follow_what_the_process_does)
{
	enum { SIZE = 16 << 20 };
	struct cpuload_sampler *sampler = SAMPLER(.flags = CPULOAD_WITH_METRICS);
	struct cpuload_reading before = sample(sampler);
	char *memory = share_memory(SIZE);
	int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
	struct rlimit limit;
	struct worker worker;

	for (int i = 0; i < SIZE; i += 512)
		memory[i] = 1;
	ck_assert_int_eq(write(sink, memory, SIZE), SIZE);
	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = 200;
	ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &limit), 0);
	start_worker(&worker);
	for (int i = 0; i < 25; i++)
		nap_ms(1);

	struct cpuload_reading after = sample(sampler);

	ck_assert_int_ge(after.resident_bytes - before.resident_bytes, SIZE / 2);
	ck_assert_int_ge(after.virtual_bytes - before.virtual_bytes, SIZE);
	ck_assert_int_gt(after.minor_faults, before.minor_faults);
	ck_assert_int_gt(after.voluntary_switches, before.voluntary_switches);
	ck_assert_int_gt(after.threads, before.threads);
	assert_between(after.written_bytes - before.written_bytes, SIZE, SIZE + 65536);
	ck_assert_int_eq(after.open_descriptors, count_descriptors());
	ck_assert_int_eq(after.descriptor_limit, 200);
	stop_worker(&worker);
}
