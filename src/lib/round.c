#include "round.h"

#include "kernel/clock.h"
#include "kernel/machine.h"

enum { MAX_REREADS = 2 };
#define HELD_UP_NS (400 * NS_PER_US)

static COLD int read_root(struct round *round)
{
	bool is_real = false;
	int status = cl_read_uptime(&round->source, &round->wall_ns);

	if (!status)
		status = cl_read_boot_id(&round->source, &round->now.boot_id);
	/* A recording's start times stay as they are when the caller's time namespace changes. */
	if (!status && round->boot_offset_ns)
		status = cl_has_real_proc(&round->source, &is_real);
	if (!is_real)
		round->boot_offset_ns = 0;
	return status;
}

static void compare_moments(struct round *round, const struct moment *previous)
{
	const struct moment *now = &round->now;

	round->previous_boot_ns = previous->boot_ns;
	round->forked = now->self.lineage != previous->self.lineage;
	round->restored = !round->forked && now->self.incarnation != previous->self.incarnation;
	round->evicted = !is_same_entry(&now->self.entry, &previous->self.entry);
	round->rebooted = now->boot_id && previous->boot_id && now->boot_id != previous->boot_id;

	if (round->forked)
		round->interruption = CPULOAD_FORKED;
	else if (now->self.epoch != previous->self.epoch)
		round->interruption = CPULOAD_RESTORED;
	else if (round->rebooted)
		round->interruption = CPULOAD_REPLACED;
}

HOT void cl_round_aim(struct round *round, const struct self *self)
{
	round->by_files = round->source.root || self->foreign_proc;
	if (!round->by_files && round->pid == self->pid && !(round->flags & CPULOAD_FOLLOW))
		round->pid = 0;
	round->is_caller = !round->source.root && !round->pid;
	round->boot_offset_ns = self->boot_offset_ns;
	round->now.self = *self;
	round->now.boot_id = self->boot_id;
}

HOT int cl_round_begin(struct round *round, const struct self *self, const struct moment *previous)
{
	cl_round_aim(round, self);
	round->now.boot_ns = cl_clock_ns(CLOCK_BOOTTIME) - self->boot_offset_ns;
	cl_start_timing(round);

	int status = round->source.root ? read_root(round) : CPULOAD_OK;
	round->now.boot_offset_ns = round->boot_offset_ns;
	if (!status && previous)
		compare_moments(round, previous);
	return status;
}

HOT void cl_start_timing(struct round *round)
{
	round->rereads = 0;
	if (!round->source.root)
		round->wall_ns = cl_clock_ns(CLOCK_MONOTONIC);
}

HOT bool cl_was_held_up(struct round *round, int64_t slow_ns)
{
	int64_t started_ns = round->wall_ns;
	int rereads = round->rereads;

	cl_start_timing(round);
	if (round->wall_ns - started_ns <= HELD_UP_NS + slow_ns || rereads == MAX_REREADS)
		return false;
	round->rereads = rereads + 1;
	return true;
}

/*
 * A task keeps its id for life, so one that started before the previous sample is the one that
 * was seen then. If both fall in the same tick, the id may have been reused at once; eviction is
 * believed only if it took the caller's entry too.
 */
bool cl_was_there_before(const struct round *round, int64_t start_ns)
{
	int64_t doubt_ns = round->evicted ? 0 : NS_PER_TICK;

	return !round->rebooted && start_ns <= round->previous_boot_ns - doubt_ns;
}
