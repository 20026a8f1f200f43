#include "family.h"

#include "kernel/clock.h"

enum { MAX_SEARCHES = 3 };
#define CLOCK_READ_NS (2 * NS_PER_US)

struct rank {
	int32_t depth;
	uint32_t index;
};

static int add_relative(void *state, int32_t pid, uint64_t inode)
{
	if (!pid)
		return VISIT_MORE;

	struct relative *relative = cl_array_push(state, sizeof(*relative));
	if (!relative)
		return CPULOAD_NO_MEMORY;
	*relative = (struct relative){.pid = pid, .depth = UNPLACED, .inode = inode};
	return VISIT_MORE;
}

static int read_stat(const struct round *round, struct relative *relative)
{
	struct task_stat stat;
	int status = cl_read_task_stat(&round->source, (struct task){relative->pid, 0}, &stat);

	if (status)
		return status;
	/* Its time is already in its parent's. */
	if (stat.state == 'X')
		return CPULOAD_EXITED;

	relative->parent = stat.parent;
	relative->start_ns = start_ns_of(round, &stat);
	relative->has_ended = process_has_ended(&stat);
	relative->reaped_ns = stat.reaped_ticks * NS_PER_TICK;
	if (round->by_files)
		relative->own_ns = (stat.user_ticks + stat.system_ticks) * NS_PER_TICK;
	return CPULOAD_OK;
}

/* A process whose entry is unchanged needs no reading, which spares most of the machine. */
static int recognise(const struct round *round, struct relative *relative,
		     const struct relative *last)
{
	if (last && last->depth != UNPLACED && last->inode == relative->inode && !round->by_files &&
	    !round->restored) {
		*relative = *last;
		relative->is_known = true;
		relative->has_run = relative->is_gone = false;
		return CPULOAD_OK;
	}

	int status = read_stat(round, relative);
	/* One that only seemed gone would stay an outsider for life, and asking twice is cheap. */
	if (status == CPULOAD_EXITED)
		status = read_stat(round, relative);
	if (status && is_member(last)) {
		/* Reading the members will tell whether it is really gone. */
		*relative = *last;
		relative->is_known = true;
		relative->is_gone = false;
	} else if (!status && is_member(last) &&
		   is_same_start(last->start_ns, relative->start_ns)) {
		relative->is_known = true;
		relative->depth = last->depth;
	}
	relative->has_run = true;
	return cl_optional(&round->source, status);
}

/* Climbs to the first ancestor that has a place, and gives everyone on the way theirs. */
static void place(const struct array *family, struct relative *relative)
{
	struct relative *top = relative;
	int32_t steps = 0;

	for (; top && top->depth == UNPLACED; top = find_relative(family, top->parent, NULL)) {
		top->depth = BEING_PLACED;
		steps++;
	}

	int32_t depth = is_member(top) ? top->depth + steps : OUTSIDER;
	for (; steps--; relative = find_relative(family, relative->parent, NULL))
		relative->depth = depth == OUTSIDER ? OUTSIDER : depth--;
}

/*
 * A process whose parent ended after it was read has been adopted since, maybe by a member. Such
 * a one is read again next time, with all that hang below it.
 */
static void doubt_orphans(const struct array *family)
{
	struct relative *all = family->items;
	bool any_in_doubt = false;

	for (uint32_t i = 0; i < family->count && !any_in_doubt; i++) {
		if (all[i].is_known || all[i].depth != OUTSIDER)
			continue;

		const struct relative *parent = find_relative(family, all[i].parent, NULL);
		any_in_doubt = parent && !parent->is_known && !parent->start_ns;
	}
	for (uint32_t i = 0; i < family->count && any_in_doubt; i++)
		if (!all[i].is_known && all[i].depth == OUTSIDER)
			all[i].depth = UNPLACED;
}

static int find_members(struct family_search *search, const struct round *round)
{
	search->found->count = search->order->count = 0;

	int status = cl_list_processes(&round->source, add_relative, search->found);
	struct relative *all = search->found->items;
	uint32_t hint = 0;

	cl_array_sort_by_id(search->found, sizeof(*all));
	for (uint32_t i = 0; i < search->found->count && !status; i++) {
		status = recognise(round, &all[i], find_relative(search->last, all[i].pid, &hint));
		if (all[i].pid == search->root)
			all[i].depth = 0;
	}

	for (uint32_t i = 0; i < search->found->count && !status; i++) {
		place(search->found, &all[i]);
		if (!is_member(&all[i]))
			continue;

		struct rank *rank = cl_array_push(search->order, sizeof(*rank));
		if (!rank)
			return CPULOAD_NO_MEMORY;
		*rank = (struct rank){all[i].depth, i};
	}
	if (!status)
		doubt_orphans(search->found);
	cl_array_sort_by_id(search->order, sizeof(struct rank));
	return status;
}

static struct relative *member_at(const struct family_search *search, uint32_t rank)
{
	return (struct relative *)search->found->items +
	       ((const struct rank *)search->order->items)[rank].index;
}

/* In one sweep, so that one wall time fits them all. */
static void read_clocks(struct family_search *search, struct round *round)
{
	cl_start_timing(round);
	do {
		for (uint32_t rank = 0; rank < search->order->count; rank++) {
			struct relative *member = member_at(search, rank);
			uint64_t before_ns = member->own_ns;

			if (!cl_process_clock(member->pid, &member->own_ns) ||
			    member->own_ns != before_ns)
				member->has_run = true;
		}
	} while (cl_was_held_up(round, search->order->count * CLOCK_READ_NS));
}

static bool has_lost_member(const struct family_search *search)
{
	const struct relative *last = search->last->items;
	uint32_t hint = 0;

	for (uint32_t i = 0; i < search->last->count; i++) {
		if (!is_member(&last[i]))
			continue;

		const struct relative *now = find_relative(search->found, last[i].pid, &hint);
		if (!now || !now->is_known)
			return true;
	}
	return false;
}

static void mark_gone(const struct family_search *search, struct relative *member)
{
	const struct relative *last = find_relative(search->last, member->pid, NULL);

	member->is_gone = true;
	member->own_ns = member->is_known ? last->own_ns : 0;
	member->reaped_ns = member->is_known ? last->reaped_ns : 0;
}

/*
 * Parents go first: a child that can still be read was not yet in what its parent had reaped.
 * A member that has not run has reaped nothing, and has its parent as long as nobody has ended.
 */
static int read_members(struct family_search *search, const struct round *round, bool *raced)
{
	bool read_all = round->by_files || has_lost_member(search);

	for (uint32_t rank = 0; rank < search->order->count; rank++) {
		struct relative *member = member_at(search, rank);
		uint64_t reaped_before_ns = member->reaped_ns;

		if (read_all || member->has_run || member->has_ended) {
			int status = read_stat(round, member);

			if (status)
				mark_gone(search, member);
			/* In a first family, too, its past may be far longer than a window. */
			*raced |= status && (member->is_known || !search->last->count);
			read_all |= status || (member->has_run && member->has_ended) ||
				    member->reaped_ns != reaped_before_ns;
			status = cl_optional(&round->source, status);
			if (status)
				return status;
		}
		if (member->depth && !member->is_gone &&
		    !is_member(find_relative(search->found, member->parent, NULL)))
			member->depth = OUTSIDER;
	}
	return CPULOAD_OK;
}

int cl_read_family(struct family_search *search, struct round *round)
{
	int status = CPULOAD_OK;
	bool raced = true;

	for (int searches = 0; !status && raced && searches < MAX_SEARCHES; searches++) {
		raced = false;
		status = find_members(search, round);
		if (status)
			break;
		if (round->by_files)
			cl_start_timing(round);
		else
			read_clocks(search, round);
		search->wall_ns = round->wall_ns;
		status = read_members(search, round, &raced);
	}
	return status;
}
