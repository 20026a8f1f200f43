/* Finding a process's descendants, and reading them so that no time counts twice. */
#pragma once

#include "round.h"

/* A process can only move up its tree, so an outsider stays one and a depth stays in order. */
enum { OUTSIDER = -1, UNPLACED = -2, BEING_PLACED = -3 };

/* Any process in /proc. */
struct relative {
	int32_t pid;
	int32_t parent;
	int32_t depth; /* 0 for the root, and above its parent's for every other member */
	bool is_known; /* it continues the one with this PID in the last family */
	bool has_run;  /* since then */
	bool has_ended;
	bool is_gone; /* reaped in the middle of this round; its times are the last family's */
	uint64_t inode;
	int64_t start_ns;
	uint64_t own_ns;
	uint64_t reaped_ns;
	uint64_t newly_reaped_ns; /* since the last family; set by the commit */
};

static inline bool is_member(const struct relative *relative)
{
	return relative && relative->depth >= 0;
}

static inline struct relative *find_relative(const struct array *family, int32_t pid,
					     uint32_t *hint)
{
	return cl_array_find_id(family, sizeof(struct relative), pid, hint);
}

struct family_search {
	int32_t root;
	const struct array *last; /* in order of PID, like `found` */
	struct array *found;
	struct array *order; /* scratch */
	int64_t wall_ns;     /* when the clocks were read */
};

int cl_read_family(struct family_search *search, struct round *round);
