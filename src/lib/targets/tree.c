/* A process tree: turns members that come and go into one counter that never falls. */
#include "family.h"
#include "process.h"

#include "kernel/clock.h"

#include <stdlib.h>

/* Reaped time is rounded down to a tick, for user and system time each. */
#define ROUNDING_NS (2 * NS_PER_TICK)

struct tree {
	struct process root;
	struct array last;
	struct array found;
	struct array order;
	uint64_t used_ns;
	int64_t reaped_ns; /* not yet added; below 0 while rounding holds back what was counted */
};

static bool starts_anew(const struct tree *tree)
{
	return tree->root.watch.now.snapshot.continuity != CONTINUES;
}

static const struct array *last_family(const struct tree *tree)
{
	static const struct array nobody;

	return starts_anew(tree) ? &nobody : &tree->last;
}

static int read_members(struct tree *tree, struct round *round)
{
	struct sighting *root = &tree->root.watch.now;
	int status = cl_watch_read(&tree->root.watch, round);
	if (status)
		return status;

	struct family_search search = {root->listed_pid, last_family(tree), &tree->found,
				       &tree->order, 0};
	status = cl_read_family(&search, round);
	if (status)
		return status;

	struct relative *top = find_relative(&tree->found, root->listed_pid, NULL);
	if (!top || top->is_gone || top->has_ended)
		return CPULOAD_EXITED;
	if (round->is_caller)
		top->reaped_ns = cl_own_reaped_ns();
	root->snapshot.counters.wall_ns = search.wall_ns;
	return CPULOAD_OK;
}

static int read_tree(void *state, struct round *round)
{
	struct tree *tree = state;
	int status = read_members(tree, round);

	return status ? status : cl_process_read_limits(&tree->root, round, round->pid);
}

static int read_children(void *state, struct round *round)
{
	struct tree *tree = state;
	int32_t command = round->pid;

	round->pid = 0;
	round->is_caller = !round->source.root;

	int status = read_members(tree, round);
	if (status)
		return status;
	find_relative(&tree->found, tree->root.watch.now.listed_pid, NULL)->own_ns = 0;

	const struct relative *member = find_relative(&tree->found, command, NULL);
	status = is_member(member) && !member->has_ended && !member->is_gone
			 ? cl_process_read_limits(&tree->root, round, command)
			 : CPULOAD_EXITED;
	return status == CPULOAD_EXITED || status == CPULOAD_DENIED
		       ? cl_process_read_limits(&tree->root, round, 0)
		       : status;
}

static uint64_t gain(uint64_t before, uint64_t after)
{
	return after > before ? (after - before) & INT64_MAX / 2 : 0;
}

/* Returns how far rounding may have lowered the reaped time. */
static int64_t add_gains(struct tree *tree)
{
	struct relative *all = tree->found.items;
	struct snapshot *snapshot = &tree->root.watch.now.snapshot;
	int64_t rounding_ns = 0;
	uint32_t hint = 0;

	for (uint32_t i = 0; i < tree->found.count; i++) {
		static const struct relative unborn;
		const struct relative *last = &unborn;

		if (!is_member(&all[i]))
			continue;
		if (all[i].is_known)
			last = find_relative(&tree->last, all[i].pid, &hint);
		if (!snapshot->interruption &&
		    (all[i].own_ns < last->own_ns || all[i].reaped_ns < last->reaped_ns))
			snapshot->interruption = CPULOAD_COUNTER_FELL;
		tree->used_ns += gain(last->own_ns, all[i].own_ns);
		all[i].newly_reaped_ns = gain(last->reaped_ns, all[i].reaped_ns);
		tree->reaped_ns = (int64_t)((uint64_t)tree->reaped_ns + all[i].newly_reaped_ns);
		rounding_ns += all[i].has_run || !all[i].depth ? ROUNDING_NS : 0;
	}
	return rounding_ns;
}

static uint64_t counted_ns(const struct relative *member)
{
	return member->own_ns + member->reaped_ns;
}

/*
 * A member that is reaped brings its whole life into its parent's reaped time, so what was counted
 * while it lived comes off. If the reaped time did not grow by that much, it was reaped outside the
 * tree or by the kernel, and there is nothing to take off.
 */
static void take_off(struct tree *tree, const struct relative *lost, int64_t rounding_ns)
{
	struct relative *now = find_relative(&tree->found, lost->pid, NULL);
	uint64_t available_ns = (uint64_t)tree->reaped_ns + (uint64_t)rounding_ns;

	if (tree->reaped_ns < -rounding_ns || counted_ns(lost) > available_ns)
		return;
	tree->reaped_ns = (int64_t)((uint64_t)tree->reaped_ns - counted_ns(lost));
	/* One that went in mid-round and is not taken off now gets its turn next round. */
	if (now && now->is_known)
		now->own_ns = now->reaped_ns = 0;
}

static bool is_still_there(const struct relative *relative)
{
	return relative && relative->is_known && !relative->is_gone;
}

static int order_by_counted(const void *one, const void *other)
{
	return (counted_ns(one) < counted_ns(other)) - (counted_ns(one) > counted_ns(other));
}

/*
 * Only its parent can have reaped a member, if that lives on. If it does not, the member may have
 * been orphaned first; those come last and the largest first, so that a wrong guess about a small
 * one cannot leave a long past in this window. Uses up the last family.
 */
static void take_off_the_counted(struct tree *tree, int64_t rounding_ns)
{
	struct relative *last = tree->last.items;
	uint32_t in_doubt = 0;
	uint32_t hint = 0;

	for (uint32_t i = 0; i < last_family(tree)->count; i++) {
		if (!is_member(&last[i]) ||
		    is_still_there(find_relative(&tree->found, last[i].pid, &hint)))
			continue;

		const struct relative *parent = find_relative(&tree->found, last[i].parent, NULL);
		if (!is_still_there(parent) || !is_member(parent) || parent->has_ended)
			last[in_doubt++] = last[i];
		else if (counted_ns(&last[i]) <= parent->newly_reaped_ns + ROUNDING_NS)
			take_off(tree, &last[i], rounding_ns);
	}
	if (in_doubt)
		qsort(last, in_doubt, sizeof(*last), order_by_counted);
	for (uint32_t i = 0; i < in_doubt; i++)
		take_off(tree, &last[i], rounding_ns);
}

static void commit_tree(void *state, const struct round *round, struct report *report)
{
	struct tree *tree = state;

	if (starts_anew(tree)) {
		tree->used_ns = 0;
		tree->reaped_ns = 0;
	}
	take_off_the_counted(tree, add_gains(tree));
	if (tree->reaped_ns > 0) {
		tree->used_ns += (uint64_t)tree->reaped_ns;
		tree->reaped_ns = 0;
	}
	cl_array_swap(&tree->last, &tree->found);
	cl_process_advance(&tree->root, round, tree->used_ns, 1, report);
}

static void report_totals(void *state, struct report *report)
{
	cl_process_target.report_totals(&((struct tree *)state)->root, report);
}

static void release(void *state)
{
	struct tree *tree = state;

	cl_array_free(&tree->last);
	cl_array_free(&tree->found);
	cl_array_free(&tree->order);
}

const struct target cl_tree_target = {
	.name = "tree",
	.state_size = sizeof(struct tree),
	.read = read_tree,
	.commit = commit_tree,
	.report_totals = report_totals,
	.release = release,
};

const struct target cl_children_target = {
	.name = "children",
	.state_size = sizeof(struct tree),
	.read = read_children,
	.commit = commit_tree,
	.report_totals = report_totals,
	.release = release,
};
