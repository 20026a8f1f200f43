/* Carrying on, or not, when another process takes the place of the target. */
#include "support/tasks.h"

static struct task *begin_service(int pid, unsigned long long start, unsigned long long ticks)
{
	struct task *task = add_process(pid, 1);

	task->start = start;
	task->user = ticks;
	pass(1);
	return task;
}

static const int32_t targets[] = {CPULOAD_TARGET_PROCESS, CPULOAD_TARGET_TREE,
				  CPULOAD_TARGET_THREADS};

TEST_EACH(replaced_process_never_gives_a_figure_again_without_follow, targets)
{
	record_machine(1);

	struct task *task = begin_service(100, 5000, 20);
	struct cpuload_sampler *sampler = RECORDED(.target = targets[_i], .pid = 100);

	task->start = 7400;
	for (int second = 0; second < 3; second++) {
		task->user += 40;
		pass(1);

		struct cpuload_reading reading = sample(sampler);

		ck_assert(reading.status == CPULOAD_REPLACED ||
			  (second > 0 && reading.status == CPULOAD_EXITED));
		assert_near(reading.cpu_seconds, 0.2);
		for (uint32_t i = 0; i < cpuload_row_count(sampler); i++)
			assert_near(row_at(sampler, i).cores, -1);
	}
}

TEST_EACH(follow_outlasts_an_absence_and_adds_to_the_total, targets)
{
	record_machine(1);

	struct task *task = begin_service(100, 5000, 300);
	struct cpuload_sampler *sampler =
		RECORDED(.target = targets[_i], .pid = 100, .flags = CPULOAD_FOLLOW);

	remove_task(task);
	pass(1);

	struct cpuload_reading away = sample(sampler);

	assert_unavailable(away, CPULOAD_EXITED);
	assert_near(away.cpu_seconds, 3);

	task = begin_service(100, 7400, 10);

	struct cpuload_reading back = sample(sampler);

	assert_unavailable(back, CPULOAD_REPLACED);
	assert_near(back.cpu_seconds, 3.1);

	task->user += 50;
	pass(1);

	struct cpuload_reading next = sample(sampler);

	assert_load(next, 0.5);
	assert_near(next.cpu_seconds, 3.6);
}

TEST(follow_waits_for_a_process_that_is_not_there_yet)
{
	record_machine(1);

	struct cpuload_sampler *sampler = UNSTARTED(.pid = 100, .flags = CPULOAD_FOLLOW);

	assert_unavailable(sample(sampler), CPULOAD_EXITED);

	struct task *task = begin_service(100, 7400, 10);

	assert_unavailable(sample(sampler), CPULOAD_REPLACED);
	task->user += 50;
	pass(1);
	assert_load(sample(sampler), 0.5);
}

TEST_EACH(set_pid_carries_the_total_to_a_process_with_the_same_start_time, targets)
{
	record_machine(1);
	begin_service(100, 5000, 20);

	struct cpuload_sampler *sampler =
		RECORDED(.target = targets[_i], .pid = 100, .flags = CPULOAD_FOLLOW);

	assert_status(cpuload_sampler_set_pid(sampler, 200), CPULOAD_OK);
	pass(1);
	assert_unavailable(sample(sampler), CPULOAD_EXITED);

	struct task *task = begin_service(200, 5000, 60);
	struct cpuload_reading reading = sample(sampler);

	assert_unavailable(reading, CPULOAD_REPLACED);
	assert_near(reading.cpu_seconds, 0.8);
	ck_assert_int_eq(reading.id, 200);
	task->user += 50;
	pass(1);
	assert_load(sample(sampler), 0.5);
}

TEST(set_pid_to_the_same_process_counts_nothing_twice)
{
	record_machine(1);

	struct task *task = begin_service(100, 5000, 20);
	struct cpuload_sampler *sampler = RECORDED(.pid = 100, .flags = CPULOAD_FOLLOW);

	assert_status(cpuload_sampler_set_pid(sampler, 100), CPULOAD_OK);
	task->user += 50;
	pass(1);
	assert_figure(sample(sampler), cpu_seconds, 0.7);
}

TEST(set_pid_needs_follow_and_a_pid)
{
	struct cpuload_sampler *following = SAMPLER(.pid = 100, .flags = CPULOAD_FOLLOW);
	struct cpuload_sampler *system =
		SAMPLER(.target = CPULOAD_TARGET_SYSTEM, .flags = CPULOAD_FOLLOW);

	assert_status(cpuload_sampler_set_pid(SAMPLER(.pid = 100), 200), CPULOAD_INVALID_ARGUMENT);
	assert_status(cpuload_sampler_set_pid(system, 200), CPULOAD_INVALID_ARGUMENT);
	assert_status(cpuload_sampler_set_pid(following, -1), CPULOAD_INVALID_ARGUMENT);
	assert_status(cpuload_sampler_set_pid(NULL, 200), CPULOAD_INVALID_ARGUMENT);
}
