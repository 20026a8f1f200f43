/* Input at the stated limits works; past them it is refused, in little memory. */
#include "bounds.h"

#include "support/cgroups.h"
#include "support/heap.h"
#include "support/seam.h"

#include <string.h>
#include <sys/stat.h>

static struct container box;
static long reads;

static int count_reads(enum call_kind kind, const char *path)
{
	(void)path;
	reads += kind == CALL_READ;
	return 0;
}

/* The reason may be that of the sample, or that of its limits alone. */
static void assert_refused(int32_t target, const char *path)
{
	struct cpuload_sampler *sampler = UNSTARTED(.target = target, .pid = 100);

	cap_memory(256 << 20);
	intercept(count_reads);
	heap_start_counting();

	struct cpuload_reading reading = sample(sampler);
	long peak = heap_use().peak_bytes;

	assert_status(reading.status == CPULOAD_NOT_YET ? reading.limit_status : reading.status,
		      CPULOAD_TOO_LARGE);
	if (path)
		ck_assert_str_eq(cpuload_failed_path(sampler), rooted(path));
	ck_assert_int_lt(peak, 16 << 20);
	ck_assert_int_lt(reads, MAX_FILE_BYTES / 1024);
}

TEST(greatest_number_of_cpus_works_and_one_more_is_refused)
{
	record_machine(MAX_CPUS);

	struct cpuload_sampler *sampler = RECORDED(.target = CPULOAD_TARGET_CPUS);

	put_system_ticks(1025, 8075);
	pass(1);
	assert_load(sample(sampler), 0.25);
	assert_load(row_of(sampler, MAX_CPUS - 1), 0.25);
	set_online_cpus(MAX_CPUS + 1);
	assert_refused(CPULOAD_TARGET_CPUS, "proc/stat");
	assert_refused(CPULOAD_TARGET_SYSTEM, "proc/stat");
}

TEST(huge_cpu_number_allocates_no_table)
{
	record_container(&box, 2);
	put("proc/stat", "cpu  1 0 0 1 0 0 0 0\ncpu4000000000 1 0 0 1 0 0 0 0\n");
	assert_refused(CPULOAD_TARGET_CPUS, "proc/stat");
	put("sys/devices/system/cpu/online", "0-4000000000\n");
	assert_refused(CPULOAD_TARGET_PROCESS, "sys/devices/system/cpu/online");
}

static const struct {
	int32_t target;
	const char *path;
} needed_files[] = {
	{CPULOAD_TARGET_SYSTEM, "proc/stat"},
	{CPULOAD_TARGET_PROCESS, "proc/100/stat"},
	{CPULOAD_TARGET_PROCESS, "proc/1/mountinfo"},
	{CPULOAD_TARGET_CGROUP, V2 "/pods/a/cpu.stat"},
};

TEST_EACH(endless_file_is_refused, needed_files)
{
	record_container(&box, 2);
	put_link(needed_files[_i].path, "/dev/zero");
	assert_refused(needed_files[_i].target, needed_files[_i].path);
}

TEST_EACH(pipe_in_the_place_of_a_file_does_not_hang, needed_files)
{
	record_container(&box, 2);
	drop(needed_files[_i].path);
	ck_assert_int_eq(mkfifo(rooted(needed_files[_i].path), 0600), 0);

	struct cpuload_reading reading =
		sample(UNSTARTED(.target = needed_files[_i].target, .pid = 100));

	ck_assert(reading.status > CPULOAD_NOT_YET || reading.limit_status != CPULOAD_OK);
}

TEST(overlong_line_that_a_figure_needs_is_refused_rather_than_cut)
{
	record_container(&box, 2);
	put("proc/stat", "cpu  1 0 0 1 0 0 0 %0*d\ncpu0 1 0 0 1\n", MAX_LINE_BYTES, 1);
	assert_refused(CPULOAD_TARGET_SYSTEM, "proc/stat");
	put(V2 "/pods/a/cpu.max", "50000 %0*d00000\n", MAX_LINE_BYTES - 6, 1);
	assert_refused(CPULOAD_TARGET_PROCESS, V2 "/pods/a/cpu.max");
	put("proc/100/cgroup", "0::/%0*d\n", MAX_LINE_BYTES, 1);
	assert_refused(CPULOAD_TARGET_PROCESS, "proc/100/cgroup");
}

static void move_to_depth(int depth)
{
	char path[MAX_PATH_BYTES] = "/pods";
	char folder[2 * MAX_PATH_BYTES];

	for (size_t length = strlen(path); --depth > 0; length += 2)
		memcpy(path + length, "/d", 3);
	snprintf(folder, sizeof(folder), V2 "%s", path);
	put_group(&(struct group){.folder = folder, .version = 2});
	put("proc/100/cgroup", "0::%s\n", path);
}

TEST(quota_is_found_from_the_greatest_depth_and_a_deeper_group_is_refused)
{
	record_container(&box, 2);
	box.parent.quota_us = 50000;
	pass_in(&box, 0);
	move_to_depth(MAX_CGROUP_DEPTH);
	assert_near(sample(UNSTARTED(.pid = 100)).capacity, 0.5);
	move_to_depth(MAX_CGROUP_DEPTH + 1);
	assert_refused(CPULOAD_TARGET_PROCESS, NULL);
}

TEST(too_many_cgroup_mounts_are_refused)
{
	record_container(&box, 2);

	FILE *file = begin_file("proc/1/mountinfo");

	for (int i = 0; i <= MAX_CGROUP_MOUNTS; i++)
		fprintf(file, "%d 20 0:26 /g%d /mnt/%d rw - cgroup2 cgroup2 rw\n", 100 + i, i, i);
	end_file(file);
	assert_refused(CPULOAD_TARGET_PROCESS, "proc/1/mountinfo");
}

TEST(overlong_root_or_cgroup_name_is_refused)
{
	static char name[MAX_PATH_BYTES + 1];
	struct cpuload_config config = {.size = sizeof(config), .root = name};
	struct cpuload_sampler *sampler;

	for (int i = 0; i < MAX_PATH_BYTES; i++)
		name[i] = i % 100 ? 'a' : '/';
	assert_status(cpuload_sampler_new(&config, &sampler), CPULOAD_TOO_LARGE);
	config = (struct cpuload_config){
		.size = sizeof(config), .target = CPULOAD_TARGET_CGROUP, .cgroup = name};
	assert_status(cpuload_sampler_new(&config, &sampler), CPULOAD_TOO_LARGE);

	/* The root fits, but no path below it does. */
	name[MAX_PATH_BYTES - 3] = '\0';
	assert_unavailable(sample(SAMPLER(.pid = 100, .root = name)), CPULOAD_TOO_LARGE);
}
