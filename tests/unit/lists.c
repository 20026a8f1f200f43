/* Recorded lists of processes and threads. Tests that run twice do so on each. */
#include "support/cgroups.h"
#include "support/seam.h"

#include <errno.h>

static struct container box;
static bool of_threads;

static struct task *add_row(int id)
{
	return of_threads ? add_thread(box.process, id) : add_process(id, 1);
}

static void record_list(int threads)
{
	of_threads = threads;
	record_container(&box, 2);
}

static struct cpuload_sampler *watch(uint32_t flags)
{
	pass_in(&box, 0);
	return RECORDED(.target = of_threads ? CPULOAD_TARGET_THREADS : CPULOAD_TARGET_PROCESSES,
			.pid = of_threads ? 100 : 0, .flags = flags);
}

static void run(struct task *task, int ticks)
{
	task->user += ticks;
	if (task->id != task->process)
		box.process->user += ticks;
}

static struct cpuload_reading second_later(struct cpuload_sampler *sampler)
{
	pass_in(&box, 1);
	return sample(sampler);
}

TEST_TIMES(rows_are_in_order_of_id_whatever_the_order_of_the_folder, 2)
{
	static const int ids[] = {4194303, 101, 9, 30000, 1000, 20};
	struct task *tasks[LENGTH(ids)];

	record_list(_i);
	for (int i = 0; i < LENGTH(ids); i++)
		tasks[i] = add_row(ids[i]);
	put("proc/12abc/stat", "not a process\n");
	put_link("proc/self", "100");

	struct cpuload_sampler *sampler = watch(0);

	for (int i = 0; i < LENGTH(ids); i++)
		run(tasks[i], 10 + i);
	assert_status(second_later(sampler).status, CPULOAD_OK);
	ck_assert_uint_eq(cpuload_row_count(sampler), LENGTH(ids) + 1);
	for (int i = 0; i < LENGTH(ids); i++) {
		ck_assert_int_lt(row_at(sampler, i).id, row_at(sampler, i + 1).id);
		assert_cores(row_of(sampler, ids[i]), (10 + i) / 100.0);
	}
}

TEST_TIMES(rows_come_and_go_without_disturbing_the_others, 2)
{
	record_list(_i);

	struct task *leaving = add_row(200);
	struct task *staying = add_row(300);
	struct cpuload_sampler *sampler = watch(0);

	remove_task(leaving);

	struct task *coming = add_row(250);

	run(coming, 90);
	run(staying, 30);
	second_later(sampler);
	ck_assert_int_eq(row_index(sampler, 200), -1);
	assert_unavailable(row_of(sampler, 250), CPULOAD_NOT_YET);
	assert_cores(row_of(sampler, 300), 0.3);

	run(coming, 10);
	second_later(sampler);
	assert_cores(row_of(sampler, 250), 0.1);
	assert_near(row_of(sampler, 250).cpu_seconds, 1);
	assert_cores(row_of(sampler, 300), 0);
}

TEST_TIMES(reused_id_inherits_nothing, 2)
{
	record_list(_i);

	struct task *task = add_row(200);

	run(task, 20);

	struct cpuload_sampler *sampler = watch(0);

	task->start += 2400;
	run(task, 40);
	second_later(sampler);
	assert_near(row_of(sampler, 200).cores, -1);
	assert_near(row_of(sampler, 200).cpu_seconds, 0.6);
	run(task, 50);
	second_later(sampler);
	assert_cores(row_of(sampler, 200), 0.5);
}

TEST_TIMES(no_row_spans_a_boot, 2)
{
	record_list(_i);

	struct task *task = add_row(200);
	struct cpuload_sampler *sampler = watch(CPULOAD_FOLLOW);

	reboot_machine();
	run(task, 40);
	assert_unavailable(second_later(sampler), CPULOAD_REPLACED);
	assert_near(row_of(sampler, 200).cores, -1);
	run(task, 50);
	second_later(sampler);
	assert_cores(row_of(sampler, 200), 0.5);
}

static const int refusals[] = {EACCES, EPERM, ENOENT, ESRCH};

TEST_EACH(list_skips_a_process_that_is_hidden_or_gone_and_goes_on, refusals)
{
	record_list(false);
	add_row(200);

	struct task *last = add_row(300);
	struct cpuload_sampler *sampler = watch(0);

	fail_calls(CALL_OPEN, "proc/200/", refusals[_i]);
	run(last, 30);
	assert_status(second_later(sampler).status, CPULOAD_OK);
	ck_assert_int_eq(row_index(sampler, 200), -1);
	assert_cores(row_of(sampler, 300), 0.3);
}

TEST(each_process_has_the_capacity_of_its_own_group_and_affinity)
{
	record_list(false);
	box.leaf.quota_us = 50000;
	add_row(200)->allowed = "0-1";
	add_row(300);
	add_row(400)->cgroup = box.process->cgroup;

	struct cpuload_sampler *sampler = watch(0);

	run(box.process, 20);
	second_later(sampler);
	assert_load(row_of(sampler, 100), 0.4);
	assert_capacity(row_of(sampler, 200), 2);
	assert_capacity(row_of(sampler, 300), 8);
	assert_capacity(row_of(sampler, 400), 0.5);
	ck_assert_str_eq(cpuload_limit_path(sampler), "/pods/a");
	box.leaf.quota_us = 25000;
	second_later(sampler);
	assert_capacity(row_of(sampler, 400), 0.25);
}

TEST(thread_has_at_most_one_cpu_and_the_round_is_its_process)
{
	record_list(true);

	struct task *thread = add_row(200);
	struct cpuload_sampler *sampler = watch(0);

	run(thread, 40);
	run(box.process, 40);
	assert_load(second_later(sampler), 0.1);
	assert_load(row_of(sampler, 100), 0.4);
	assert_load(row_of(sampler, 200), 0.4);
	ck_assert_int_eq(row_of(sampler, 200).limit, CPULOAD_LIMIT_ONE_CPU);

	box.leaf.quota_us = 50000;
	run(thread, 40);
	second_later(sampler);
	assert_load(row_of(sampler, 200), 0.8);
	ck_assert_int_eq(row_of(sampler, 200).limit, CPULOAD_LIMIT_QUOTA);
}

TEST_TIMES(cores_only_leaves_capacity_until_a_row_is_inspected, 2)
{
	record_list(_i);
	box.leaf.quota_us = 50000;

	struct cpuload_sampler *sampler = watch(CPULOAD_CORES_ONLY);

	run(box.process, 20);
	second_later(sampler);

	long opened = files_opened();
	struct cpuload_reading row = row_of(sampler, 100);

	ck_assert_int_eq(files_opened(), opened);
	assert_cores(row, 0.2);
	ck_assert(row.load == -1 && row.capacity == -1 && row.limit == CPULOAD_LIMIT_UNKNOWN);
	assert_load(inspect_row_of(sampler, 100, 0), 0.4);
}

TEST_TIMES(inspecting_a_row_that_has_gone_says_so, 2)
{
	record_list(_i);

	struct task *task = add_row(200);
	struct cpuload_sampler *sampler = watch(CPULOAD_CORES_ONLY);
	char name[64] = "stale";

	second_later(sampler);
	assert_status(cpuload_name(sampler, 200, name, sizeof(name)), CPULOAD_OK);
	ck_assert_str_eq(name, task->name);
	remove_task(task);
	assert_status(inspect_row_of(sampler, 200, CPULOAD_WITH_METRICS).status, CPULOAD_EXITED);
	assert_status(cpuload_name(sampler, 200, name, sizeof(name)), CPULOAD_EXITED);
	ck_assert_str_eq(name, "");
}

TEST(inspecting_a_row_whose_id_was_reused_does_not_mix_two_processes)
{
	record_list(false);

	struct task *task = add_row(200);
	struct cpuload_sampler *sampler = watch(CPULOAD_CORES_ONLY);

	second_later(sampler);
	task->start += 2400;
	pass(0);
	assert_unavailable(inspect_row_of(sampler, 200, CPULOAD_WITH_METRICS), CPULOAD_EXITED);
}

TEST(threads_of_a_process_that_exited_have_no_rows)
{
	record_list(true);

	struct cpuload_sampler *sampler = watch(0);

	remove_task(box.process);
	assert_unavailable(second_later(sampler), CPULOAD_EXITED);
	ck_assert_uint_eq(cpuload_row_count(sampler), 0);
}
