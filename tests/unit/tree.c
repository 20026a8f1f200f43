/* Recorded process trees: 100 has the child 200, which has the child 300. */
#include "support/seam.h"
#include "support/tasks.h"

#include <string.h>

static struct task *top;
static struct task *child;
static struct task *grandchild;

static struct cpuload_sampler *watch(void)
{
	record_machine(4);
	top = add_process(100, 1);
	child = add_process(200, 100);
	grandchild = add_process(300, 200);
	top->user = 100;
	child->user = 30;
	grandchild->user = 40;
	pass(0);
	return RECORDED(.target = CPULOAD_TARGET_TREE, .pid = 100);
}

static struct cpuload_reading second_later(struct cpuload_sampler *sampler)
{
	pass(1);
	return sample(sampler);
}

/* Born within the window that the next second_later() ends, which starts at 1,000 s. */
static struct task *add_newborn(int pid, int parent, int ticks)
{
	struct task *task = add_process(pid, parent);

	task->start = 100050;
	task->user = ticks;
	return task;
}

static void assert_recovers(struct cpuload_sampler *sampler, double earlier_total)
{
	top->user += 50;

	struct cpuload_reading reading = second_later(sampler);

	assert_cores(reading, 0.5);
	assert_near(reading.cpu_seconds, earlier_total + 0.5);
}

TEST(tree_is_a_process_and_its_descendants_and_no_other)
{
	struct cpuload_sampler *sampler = watch();

	add_newborn(150, 1, 77);
	top->user += 10;
	child->system += 20;
	grandchild->user += 70;

	struct cpuload_reading reading = second_later(sampler);

	assert_load(reading, 0.25);
	assert_near(reading.cpu_seconds, 2.7);
}

TEST(new_descendant_counts_from_its_birth_whatever_its_pid)
{
	struct cpuload_sampler *sampler = watch();

	add_newborn(50, 300, 20);
	add_newborn(40, 50, 5);
	assert_cores(second_later(sampler), 0.25);
}

TEST(reaped_child_is_counted_once)
{
	struct cpuload_sampler *sampler = watch();

	grandchild->user += 15;
	grandchild->state = 'Z';
	assert_cores(second_later(sampler), 0.15);
	reap(child, grandchild);
	assert_cores(second_later(sampler), 0);
	child->user += 25;
	reap(top, child);
	assert_cores(second_later(sampler), 0.25);
	assert_recovers(sampler, 2.1);
}

TEST(two_generations_reaped_in_one_window_are_counted_once)
{
	struct cpuload_sampler *sampler = watch();

	grandchild->user += 15;
	reap(child, grandchild);
	reap(top, child);
	assert_cores(second_later(sampler), 0.15);
}

TEST(children_that_were_never_seen_count_through_their_parent)
{
	struct cpuload_sampler *sampler = watch();

	for (int i = 0; i < 10; i++)
		reap(child, add_newborn(400 + i, 200, 4));
	assert_cores(second_later(sampler), 0.4);
}

TEST(descendant_whose_pid_was_reused_in_the_tree_is_counted_once)
{
	struct cpuload_sampler *sampler = watch();

	reap(child, grandchild);
	add_newborn(300, 200, 45);
	assert_cores(second_later(sampler), 0.45);
}

/* Time that leaves the tree must not be taken from what the others used: 0.9, not 0.5. */
static void assert_leaver_subtracts_nothing(struct cpuload_sampler *sampler)
{
	top->user += 90;

	struct cpuload_reading reading = second_later(sampler);

	if (reading.cores != -1)
		assert_cores(reading, 0.9);
	ck_assert_double_ge(reading.cpu_seconds, 1.7);
	assert_recovers(sampler, reading.cpu_seconds);
}

TEST(orphan_that_leaves_the_tree_subtracts_nothing)
{
	struct cpuload_sampler *sampler = watch();

	grandchild->parent = 1;
	reap(top, child);
	assert_leaver_subtracts_nothing(sampler);
}

TEST(child_of_a_parent_that_ignores_sigchld_subtracts_nothing)
{
	struct cpuload_sampler *sampler = watch();

	remove_task(grandchild);
	assert_leaver_subtracts_nothing(sampler);
}

/* The window is 10 s, so that a past counted again would pass for a figure. */
static struct task *add_long_lived_child(struct cpuload_sampler *sampler, int pid, int parent)
{
	struct task *task = add_newborn(pid, parent, 500);

	pass(10);
	assert_cores(sample(sampler), 0.5);
	return task;
}

TEST(branches_killed_at_once_do_not_bring_their_past_back)
{
	struct cpuload_sampler *sampler = watch();
	struct task *second_child = add_long_lived_child(sampler, 400, 100);

	/* Orphaned by the same signal, and reaped by init. */
	remove_task(grandchild);
	reap(top, child);
	reap(top, second_child);
	top->user += 10;
	assert_cores(second_later(sampler), 0.1);
}

TEST(unreaped_child_is_not_taken_from_what_another_parent_reaped)
{
	struct cpuload_sampler *sampler = watch();

	remove_task(grandchild);
	reap(top, add_newborn(400, 100, 70));
	assert_cores(second_later(sampler), 0.7);
}

TEST(orphan_of_a_reaped_branch_does_not_bring_the_past_of_its_cousin_back)
{
	struct cpuload_sampler *sampler = watch();
	struct task *cousin = add_long_lived_child(sampler, 400, 200);

	remove_task(grandchild);
	reap(child, cousin);
	reap(top, child);
	top->user += 10;
	assert_cores(second_later(sampler), 0.1);
}

TEST(orphan_that_the_top_adopts_is_counted_once)
{
	struct cpuload_sampler *sampler = watch();

	grandchild->parent = 100;
	grandchild->user += 10;
	reap(top, child);
	assert_cores(second_later(sampler), 0.1);
}

TEST(orphan_that_the_top_adopts_and_reaps_in_one_window_is_counted_once)
{
	struct cpuload_sampler *sampler = watch();

	grandchild->user += 10;
	child->state = 'Z';
	reap(top, grandchild);
	assert_cores(second_later(sampler), 0.1);
}

TEST(tree_whose_top_exited_is_unavailable_and_keeps_its_total)
{
	struct cpuload_sampler *sampler = watch();

	child->parent = 1;
	remove_task(top);

	struct cpuload_reading reading = second_later(sampler);

	assert_unavailable(reading, CPULOAD_EXITED);
	assert_near(reading.cpu_seconds, 1.7);
}

TEST(parents_that_form_a_loop_do_not_hang)
{
	struct cpuload_sampler *sampler = watch();

	top->parent = 300;
	top->user += 10;
	assert_cores(second_later(sampler), 0.1);
}

TEST(tree_is_found_on_a_kernel_without_lists_of_children)
{
	struct cpuload_sampler *sampler = watch();

	grandchild->user += 10;
	pass(1);
	drop("proc/100/task/100/children");
	drop("proc/200/task/200/children");
	drop("proc/300/task/300/children");
	assert_cores(sample(sampler), 0.1);
}

static int opens_before_reaping;

static int reap_in_mid_sample(enum call_kind kind, const char *path)
{
	if (kind == CALL_OPEN && strstr(path, recording_root()) && opens_before_reaping-- == 0) {
		reap(child, grandchild);
		put_tasks();
	}
	return 0;
}

TEST(child_reaped_while_the_baseline_is_taken_brings_no_past_into_the_first_window)
{
	for (int moment = 0; opens_before_reaping <= 0; moment++) {
		watch();
		opens_before_reaping = moment;
		intercept(reap_in_mid_sample);

		struct cpuload_sampler *sampler =
			RECORDED(.target = CPULOAD_TARGET_TREE, .pid = 100);

		intercept(NULL);
		assert_recovers(sampler, 1.7);
		free_samplers();
	}
}

TEST(child_reaped_between_any_two_reads_is_neither_lost_nor_counted_twice)
{
	for (int moment = 0; opens_before_reaping <= 0; moment++) {
		struct cpuload_sampler *sampler = watch();

		opens_before_reaping = moment;
		intercept(reap_in_mid_sample);
		top->user += 50;

		struct cpuload_reading during = second_later(sampler);

		intercept(NULL);
		assert_cores(during, 0.5);
		assert_recovers(sampler, 2.2);
		free_samplers();
	}
}
