/* Seeded lives of a recorded service, against a model that knows what really happened. */
#include "support/cgroups.h"

#include <math.h>

static struct container box;

/* What a sampler can know since its baseline. */
struct model {
	long window_ticks;
	long used_ticks;
	bool broken;
	double repeated_cores;
};

static long step;

#define require(condition)                                                                         \
	do {                                                                                       \
		if (!(condition))                                                                  \
			ck_abort_msg("step %ld, status %s, cores %f: %s", step,                    \
				     cpuload_status_name(reading.status), reading.cores,           \
				     #condition);                                                  \
	} while (0)

static void restart_service(void)
{
	box.process->start++;
	box.process->user = random_below(2 * box.process->user % 100000 + 1);
}

/* Returns whether the process is there to be sampled. */
static bool live_on(struct model *model)
{
	long ticks = random_below(4) ? 2 + (long)random_below(200) : (long)random_below(2);
	long used = (long)random_below(8 * ticks + 1);

	switch (random_below(16)) {
	case 0:
		restart_service();
		model->broken = true;
		break;
	case 1:
		restart_service();
		reboot_machine();
		model->broken = true;
		break;
	case 2:
		cpuload_after_restore();
		model->broken = true;
		break;
	case 3:
		box.parent.quota_us = (long long)random_below(4) * 150000;
		break;
	case 4:
		box.process->name = random_below(2) ? "a) Z 0 (b" : "service";
		break;
	default:
		break;
	}
	box.process->user += used;
	model->used_ticks += used;
	model->window_ticks += ticks;
	pass_in(&box, (double)ticks / 100);
	if (random_below(12))
		return true;
	put("proc/100/stat", "%s", "");
	return false;
}

static void judge(struct cpuload_reading reading, struct model *model)
{
	if (model->broken) {
		require(reading.status > CPULOAD_TOO_SOON &&
			reading.status < CPULOAD_CHECKPOINTING);
	} else if (model->window_ticks < 2) {
		require(reading.status == CPULOAD_TOO_SOON &&
			reading.cores == model->repeated_cores);
		return;
	} else {
		require(reading.status == CPULOAD_OK);
		require(fabs(reading.cores - (double)model->used_ticks / model->window_ticks) <
			1e-9);
		require(fabs(reading.load - fmin(1, reading.cores / reading.capacity)) < 1e-9);
		if (model->window_ticks >= 100)
			require(reading.capacity ==
				(box.parent.quota_us ? (double)box.parent.quota_us / 100000 : 8));
	}
	*model = (struct model){.repeated_cores = reading.cores};
}

static const int32_t targets[] = {CPULOAD_TARGET_PROCESS, CPULOAD_TARGET_TREE,
				  CPULOAD_TARGET_THREADS};

TEST_EACH(only_windows_that_span_a_discontinuity_are_lost_and_the_rest_are_exact, targets)
{
	record_container(&box, 2);
	random_salt(_i);

	struct cpuload_sampler *sampler = UNSTARTED(.target = targets[_i], .pid = 100,
						    .flags = EVERY_FIGURE | CPULOAD_FOLLOW);
	struct cpuload_reading earlier = sample(sampler);
	struct model model = {.repeated_cores = -1};

	for (long steps = scaled(500, 30000); step < steps; step++) {
		bool readable = live_on(&model);
		struct cpuload_reading reading = sample(sampler);

		require(!total_fell(&earlier, &reading));
		if (readable)
			judge(reading, &model);
		else
			require(reading.status == CPULOAD_MALFORMED);
		earlier = reading;
	}
}

/* A member's PID is TOP plus its index. */
enum { TOP = 100, FAMILY_SIZE = 12 };

static struct task *family[FAMILY_SIZE];

/* The top is a subreaper, so no time ever leaves the tree. */
static void end_member(int index)
{
	struct task *member = family[index];

	for (int i = 1; i < FAMILY_SIZE; i++)
		if (family[i] && family[i]->parent == member->id)
			family[i]->parent = TOP;
	reap(family[member->parent - TOP], member);
	family[index] = NULL;
}

static long change_family(void)
{
	int index = 1 + (int)random_below(FAMILY_SIZE - 1);
	const struct task *parent = family[random_below(FAMILY_SIZE)];
	long used = (long)random_below(40);

	if (!family[index]) {
		family[index] = add_process(TOP + index, parent ? parent->id : TOP);
		family[index]->start = 100000 + 100 * step + random_below(100);
	}
	family[index]->user += used;
	if (!random_below(3))
		end_member(index);
	return used;
}

TEST(tree_counts_every_tick_once_however_its_members_are_born_orphaned_and_reaped)
{
	record_machine(8);
	family[0] = add_process(TOP, 1);

	struct cpuload_sampler *sampler = RECORDED(.target = CPULOAD_TARGET_TREE, .pid = TOP);
	long total = 0;

	for (long steps = scaled(200, 10000); step < steps; step++) {
		long used = 0;

		for (uint64_t changes = random_below(8); changes > 0; changes--)
			used += change_family();
		total += used;
		pass(1);

		struct cpuload_reading reading = sample(sampler);

		require(reading.status == CPULOAD_OK && fabs(reading.cores - used / 100.0) < 1e-9);
		require(fabs(reading.cpu_seconds - total / 100.0) < 1e-6);
	}
}
