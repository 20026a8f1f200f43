/* The cgroup mounts in mountinfo, and the way between a cgroup's path and its folder. */
#pragma once

#include "membership.h"

struct mount {
	unsigned hierarchies; /* as bits */
	uint32_t root;        /* offsets into the strings */
	uint32_t point;
};

struct mounts {
	struct array list;
	struct array strings;
};

/* A cgroup as a mount shows it. The folder is the mount point, then the path from `hidden` on. */
struct place {
	enum hierarchy hierarchy;
	const char *mount_point;
	const char *path;
	size_t length; /* of the path; 0 for the root of the hierarchy */
	size_t hidden; /* how much of the path is the mount's own root */
};

int cl_read_mounts(const struct source *source, struct mounts *mounts);
void cl_mounts_free(struct mounts *mounts);

/* Picks the mount that shows most ancestors. False if none shows the cgroup. */
bool cl_locate_cgroup(const struct mounts *mounts, enum hierarchy hierarchy, const char *path,
		      struct place *place);
/* `name` is empty or begins with a slash. */
void cl_path_of_place(struct path *path, const struct source *source, const struct place *place,
		      const char *name);
/*
 * Turns what a user gave into a path in the hierarchy. It may be one already, or a folder, with
 * or without the mount point. Returns the bits of the hierarchies whose mount point it names.
 */
unsigned cl_resolve_cgroup_name(const struct mounts *mounts, const char *name, struct path *path);

/* Whether `path` is `ancestor` or below it. */
bool cl_is_within(const char *path, const char *ancestor);
