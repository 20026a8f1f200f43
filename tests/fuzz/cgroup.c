/* Each input goes through every parser of cgroup files, and its first line is a cgroup's name. */
#include "support/fuzz.h"

#include "kernel/cgroup_files.h"

#include <math.h>
#include <string.h>

static int note_id(void *state, int32_t id, uint64_t inode)
{
	(void)state, (void)inode;
	REQUIRE(id >= 0 && id <= MAX_PID);
	note((uint64_t)id);
	return VISIT_MORE;
}

static void parse_group(const struct source *source, enum hierarchy hierarchy)
{
	const struct place place = {hierarchy, "/mount", "/group", strlen("/group"), 0};
	struct throttling_counters throttling;
	struct cgroup_usage usage;
	double cores;

	if (note_status(source, cl_read_cgroup_usage(source, &place, &usage)))
		note(usage.used);
	if (note_status(source, cl_read_cgroup_split(source, &place, &usage)))
		note(usage.split.user + 3 * usage.split.system);
	note_status(source, cl_read_cgroup_quota(source, &place, &cores));
	REQUIRE(cores >= 0 && isfinite(cores));
	note(cores > 1);
	note_status(source, cl_read_cgroup_cpuset(source, &place, &cores));
	REQUIRE(cores >= 0 && cores <= MAX_CPUS);
	note((uint64_t)cores);
	if (note_status(source, cl_read_cgroup_throttling(source, &place, &throttling)))
		note(throttling.periods + 3 * throttling.throttled_periods +
		     throttling.throttled_ns);
	note_status(source, cl_list_cgroup_threads(source, &place, note_id, NULL));
}

static void locate(const struct source *source, const struct mounts *mounts, const char *name)
{
	struct place place;
	struct path folder;
	struct path path;

	cl_resolve_cgroup_name(mounts, name, &path);
	if (path.length >= MAX_PATH_BYTES)
		return;
	for (enum hierarchy hierarchy = 0; hierarchy < HIERARCHY_COUNT; hierarchy++) {
		if (!cl_locate_cgroup(mounts, hierarchy, path.text, &place))
			continue;
		REQUIRE(place.hidden <= place.length);
		cl_path_of_place(&folder, source, &place, "/cpu.stat");
		note_text(folder.text);
	}
}

static void parse(const struct source *source)
{
	struct membership membership = {0};
	struct mounts mounts = {0};
	char name[MAX_PATH_BYTES];

	parse_group(source, V1_CPU);
	parse_group(source, V2);
	note_status(source, cl_read_membership(source, (struct task){100, 0}, &membership));
	for (enum hierarchy hierarchy = 0; hierarchy < HIERARCHY_COUNT; hierarchy++) {
		const char *path = text_of(&membership.paths[hierarchy]);

		REQUIRE(!*path || (*path == '/' && strlen(path) < MAX_PATH_BYTES));
		note_text(path);
	}
	snprintf(name, sizeof(name), "/%.*s", (int)strcspn(input_text(), "\n"), input_text());
	if (note_status(source, cl_read_mounts(source, &mounts)))
		locate(source, &mounts, name);
	cl_mounts_free(&mounts);
	cl_membership_free(&membership);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	load_input(data, size);
	compare_reads(parse);
	return 0;
}
