/* One recorded process. */
#include "support/seam.h"
#include "support/tasks.h"

#include <errno.h>

static struct task *task;

/* With pid 0, the process is the one that proc/self shows. */
static struct cpuload_sampler *watch(int pid, uint32_t flags, unsigned long long ticks)
{
	record_machine(1);
	task = add_process(100, 1);
	task->user = ticks;
	put_link("proc/self", "100");
	pass(0);
	return RECORDED(.pid = pid, .flags = flags);
}

static struct cpuload_reading after_ticks(struct cpuload_sampler *sampler, int ticks)
{
	task->user += ticks;
	pass(1);
	return sample(sampler);
}

static const int pids[] = {100, 0};

TEST_EACH(load_is_user_and_system_time_without_reaped_children, pids)
{
	struct cpuload_sampler *sampler = watch(pids[_i], 0, 700);

	task->system += 20;
	task->reaped += 40;

	struct cpuload_reading reading = after_ticks(sampler, 30);

	assert_load(reading, 0.5);
	assert_near(reading.cores, 0.5);
	assert_near(reading.capacity, 1);
	assert_near(reading.cpu_seconds, 7.5);
	ck_assert_int_eq(reading.window_ns, 1000000000);
	ck_assert_int_eq(reading.id, 100);
	ck_assert_int_eq(reading.error_number, 0);
}

TEST(idle_process_reads_zero)
{
	assert_load(after_ticks(watch(100, 0, 700), 0), 0);
}

TEST_EACH(counters_that_fell_cost_one_window, pids)
{
	struct cpuload_sampler *sampler = watch(pids[_i], 0, 90000);

	task->user = 0;

	struct cpuload_reading fell = after_ticks(sampler, 12);
	struct cpuload_reading next = after_ticks(sampler, 50);

	assert_unavailable(fell, CPULOAD_COUNTER_FELL);
	assert_between(fell.cpu_seconds, 900, 900.121);
	assert_load(next, 0.5);
	assert_near(next.cpu_seconds, fell.cpu_seconds + 0.5);
}

TEST_EACH(restored_process_that_overtook_its_baseline_is_unavailable, pids)
{
	struct cpuload_sampler *sampler = watch(pids[_i], pids[_i] ? CPULOAD_FOLLOW : 0, 20);

	task->start = 7400;

	struct cpuload_reading reading = after_ticks(sampler, 40);

	ck_assert(reading.status == CPULOAD_REPLACED || reading.status == CPULOAD_RESTORED);
	assert_near(reading.cpu_seconds, 0.8);
	assert_load(after_ticks(sampler, 50), 0.5);
}

TEST(same_start_time_in_another_boot_is_another_process)
{
	struct cpuload_sampler *sampler = watch(100, CPULOAD_FOLLOW, 20);

	reboot_machine();
	assert_unavailable(after_ticks(sampler, 40), CPULOAD_REPLACED);
	assert_load(after_ticks(sampler, 50), 0.5);
}

TEST(stepped_wall_clock_is_no_discontinuity)
{
	struct cpuload_sampler *sampler = watch(100, 0, 20);

	put("proc/stat", "cpu  1 0 0 1 0 0 0 0 0 0\ncpu0 1 0 0 1 0 0 0 0 0 0\nbtime 1700003600\n");
	assert_load(after_ticks(sampler, 50), 0.5);
}

TEST(clock_that_fell_costs_one_window)
{
	struct cpuload_sampler *sampler = watch(100, 0, 20);

	pass(-300);
	assert_unavailable(after_ticks(sampler, 50), CPULOAD_CLOCK_FELL);
	assert_load(after_ticks(sampler, 50), 0.5);
}

TEST(jitter_is_clamped_in_load_but_not_in_cores)
{
	struct cpuload_reading reading = after_ticks(watch(100, 0, 20), 103);

	assert_load(reading, 1);
	assert_near(reading.cores, 1.03);
}

TEST(more_time_than_the_cpus_have_is_unavailable_rather_than_full_load)
{
	struct cpuload_sampler *sampler = watch(100, 0, 20);

	assert_unavailable(after_ticks(sampler, 250), CPULOAD_IMPLAUSIBLE);
	assert_load(after_ticks(sampler, 50), 0.5);
}

TEST(plausibility_is_not_judged_against_affinity_or_thread_count)
{
	struct cpuload_sampler *sampler = watch(100, 0, 20);

	set_online_cpus(8);
	task->allowed = "3";

	struct cpuload_reading reading = after_ticks(sampler, 600);

	assert_load(reading, 1);
	assert_near(reading.cores, 6);
}

static const char *const names[] = {
	"a) R 1 (b",
	"(a) R 1 (b)",
	"two\nlines",
	"\xff\xfe\x80",
	"",
	") ) ) ) ) ) ) )",
	"x\nTgid:\t7",
	"x) Z 1 1 1\n",
	"kworker/u16:3-a-workqueue-whose-name-fills-all-63-bytes-of-comm"};

TEST_EACH(odd_names_change_no_number, names)
{
	struct cpuload_sampler *sampler = watch(100, 0, 20);
	struct cpuload_sampler *all = RECORDED(.target = CPULOAD_TARGET_PROCESSES);
	char name[64];

	task->name = names[_i];
	assert_load(after_ticks(sampler, 50), 0.5);
	sample(all);
	assert_load(row_of(all, 100), 0.5);
	assert_status(cpuload_name(sampler, 0, name, sizeof(name)), CPULOAD_OK);
	ck_assert_str_eq(name, names[_i]);
	assert_status(cpuload_name(all, 100, name, sizeof(name)), CPULOAD_OK);
	ck_assert_str_eq(name, names[_i]);
}

TEST(recorded_process_whose_main_thread_exited_is_still_measured)
{
	struct cpuload_sampler *sampler = watch(100, 0, 20);

	add_thread(task, 101);
	task->state = 'Z';
	assert_load(after_ticks(sampler, 50), 0.5);
	assert_load(after_ticks(sampler, 0), 0);
}

TEST(recorded_zombie_has_exited_and_keeps_its_total)
{
	struct cpuload_sampler *sampler = watch(100, 0, 20);

	task->state = 'Z';

	struct cpuload_reading reading = after_ticks(sampler, 0);

	assert_unavailable(reading, CPULOAD_EXITED);
	assert_near(reading.cpu_seconds, 0.2);
	remove_task(task);
	pass(1);
	assert_unavailable(sample(sampler), CPULOAD_EXITED);
	assert_near(sample(sampler).cpu_seconds, 0.2);
}

static const struct {
	enum call_kind call;
	int error;
	int32_t status;
} refusals[] = {
	{CALL_OPEN, ENOENT, CPULOAD_EXITED},   {CALL_OPEN, ESRCH, CPULOAD_EXITED},
	{CALL_READ, ESRCH, CPULOAD_EXITED},    {CALL_OPEN, EACCES, CPULOAD_DENIED},
	{CALL_OPEN, EPERM, CPULOAD_DENIED},    {CALL_READ, EACCES, CPULOAD_DENIED},
	{CALL_READ, EIO, CPULOAD_READ_FAILED}, {CALL_OPEN, EMFILE, CPULOAD_READ_FAILED},
};

TEST_EACH(unreadable_process_says_why_and_keeps_its_baseline, refusals)
{
	struct cpuload_sampler *sampler = watch(100, 0, 20);

	fail_calls(refusals[_i].call, "proc/100/", refusals[_i].error);

	struct cpuload_reading reading = after_ticks(sampler, 10);

	assert_unavailable(reading, refusals[_i].status);
	ck_assert_int_eq(reading.error_number, refusals[_i].error);
	ck_assert_str_eq(cpuload_failed_path(sampler), rooted("proc/100/stat"));
	intercept(NULL);
	assert_load(after_ticks(sampler, 50), 0.3);
}

TEST(recorded_thread_id_given_as_a_pid_is_named_as_the_cause)
{
	watch(100, 0, 20);
	add_thread(task, 101);
	put_link("proc/101", "100/task/101");
	assert_unavailable(sample(UNSTARTED(.pid = 101)), CPULOAD_NOT_A_PROCESS);
}

static const struct {
	int before;
	int after;
	int ticks;
} migrations[] = {{2, 8, 400}, {8, 2, 100}};

TEST_EACH(capacity_follows_a_restore_onto_other_cpus, migrations)
{
	record_machine(migrations[_i].before);
	task = add_process(100, 1);

	struct cpuload_sampler *sampler = RECORDED(.pid = 100, .flags = CPULOAD_FOLLOW);

	set_online_cpus(migrations[_i].after);
	task->start = 7400;
	assert_unavailable(after_ticks(sampler, migrations[_i].ticks), CPULOAD_REPLACED);
	assert_load(after_ticks(sampler, migrations[_i].ticks), 0.5);
}

TEST(recording_replays_from_copies_of_its_files)
{
	struct cpuload_sampler *process = watch(100, 0, 20);
	struct cpuload_sampler *all = RECORDED(.target = CPULOAD_TARGET_PROCESSES);
	struct cpuload_sampler *tree = RECORDED(.target = CPULOAD_TARGET_TREE, .pid = 100);

	replace_with_copy();
	assert_load(after_ticks(process, 50), 0.5);
	assert_load(sample(tree), 0.5);
	sample(all);
	assert_load(row_of(all, 100), 0.5);
}

TEST(files_that_the_figure_does_not_need_may_be_absent)
{
	static const char *const needless[] = {"sys",
					       "proc/1",
					       "proc/sys",
					       "proc/100/task",
					       "proc/100/comm",
					       "proc/100/cgroup",
					       "proc/100/statm",
					       "proc/100/status",
					       "proc/100/schedstat"};
	record_machine(4);
	task = add_process(100, 1);

	struct cpuload_sampler *sampler = UNSTARTED(.pid = 100);

	for (int second = 0; second < 2; second++) {
		task->user += 100;
		pass(1);
		for (int i = 0; i < LENGTH(needless); i++)
			drop(needless[i]);
		assert_near(sample(sampler).load, second ? 0.25 : -1);
	}
}
