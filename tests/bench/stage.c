#include "stage.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MADE_UP_STAT "/tmp/stat"

static const char *const controllers[] = {"cpu", "cpuacct"};
static int owner;

int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

bool has_cgroup_v1(void)
{
	return access("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", F_OK) == 0;
}

const char *cgroup_folder(const char *controller, int depth)
{
	static char path[512];
	int length = sprintf(path, "/sys/fs/cgroup/%s", has_cgroup_v1() ? controller : "");

	for (int level = 0; level < depth; level++)
		length += sprintf(path + length, "/cpuload-bench-%d", owner);
	return path;
}

static void write_in(const char *folder, const char *name, const char *text)
{
	char path[600];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	FILE *file = fopen(path, "we");
	require(file && fputs(text, file) >= 0 && fclose(file) == 0, path);
}

void make_cgroups(int depth)
{
	owner = getpid();
	for (int level = 1; level <= depth; level++) {
		for (size_t i = 0; i < 2; i++) {
			const char *folder = cgroup_folder(controllers[i], level);

			require(access(folder, F_OK) == 0 || mkdir(folder, 0755) == 0, folder);
		}
	}
	if (depth)
		write_in(cgroup_folder("cpu", 1), has_cgroup_v1() ? "cpu.cfs_quota_us" : "cpu.max",
			 "150000");
}

void remove_cgroups(int depth)
{
	for (int level = depth; level > 0; level--)
		for (size_t i = 0; i < 2; i++)
			rmdir(cgroup_folder(controllers[i], level));
}

static _Noreturn void *sleep_for_good(void *unused)
{
	(void)unused;
	for (;;)
		pause();
}

static _Noreturn void work_a_little(void)
{
	for (;;) {
		for (int64_t end = now_ns() + 50000; now_ns() < end;)
			continue;
		usleep(7000);
	}
}

static void start_tasks(const struct scene *scene)
{
	pthread_attr_t small;
	pthread_t thread;

	for (int i = 1; i < scene->processes; i++) {
		int child = fork();

		require(child >= 0, "fork");
		if (!child)
			sleep_for_good(NULL);
	}
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 64 * 1024);
	for (int i = 1; i < scene->threads; i++)
		require(!pthread_create(&thread, &small, sleep_for_good, NULL), "pthread_create");
}

static int start_other(const struct scene *scene)
{
	int ready[2];
	char byte;

	require(!pipe(ready), "pipe");
	int child = fork();
	require(child >= 0, "fork");
	if (!child) {
		start_tasks(scene);
		require(write(ready[1], "", 1) == 1, "write");
		if (scene->is_idle)
			sleep_for_good(NULL);
		work_a_little();
	}
	close(ready[1]);
	require(read(ready[0], &byte, 1) == 1, "the other process");
	return child;
}

static void add_mounts(int count)
{
	for (int i = 0; i < count; i++) {
		char path[32];

		snprintf(path, sizeof(path), "/tmp/%d", i);
		require(!mkdir(path, 0700) && !mount(path, path, NULL, MS_BIND, NULL), path);
	}
}

static void print_ticks(FILE *file, int64_t ticks)
{
	fprintf(file, " %" PRId64 " 1204 %" PRId64 " %" PRId64 " 48211 0 9034 17 0 0\n", ticks / 4,
		ticks / 8, ticks - ticks / 4 - ticks / 8);
}

void advance_stage(const struct scene *scene)
{
	if (!scene->cpus)
		return;

	int64_t ticks = 200000000 + now_ns() / 10000000;
	/* In place, as libproc2 keeps the file open. */
	FILE *file = fopen(MADE_UP_STAT, "r+e");

	require(file, MADE_UP_STAT);
	fputs("cpu ", file);
	print_ticks(file, ticks * scene->cpus);
	for (int cpu = 0; cpu < scene->cpus; cpu++) {
		fprintf(file, "cpu%d", cpu);
		print_ticks(file, ticks);
	}
	fputs("intr 912345678", file);
	for (int line = 0; line < 4 * scene->cpus; line++)
		fputs(" 0", file);
	fputs("\nctxt 123456789\nbtime 1700000000\nprocesses 123456\nprocs_running 3\n"
	      "procs_blocked 0\nsoftirq 1 0 0 0 0 0 0 0 0 0 1\n",
	      file);
	require(!fclose(file), MADE_UP_STAT);
}

int set_stage(const struct scene *scene)
{
	require(!mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) &&
			!mount("proc", "/proc", "proc", 0, NULL) &&
			!mount("tmpfs", "/tmp", "tmpfs", 0, NULL),
		"mount");
	add_mounts(scene->mounts);
	for (size_t i = 0; i < 2 && scene->cgroup_depth; i++)
		write_in(cgroup_folder(controllers[i], scene->cgroup_depth), "cgroup.procs", "0");
	if (scene->cpus) {
		write_in("/", MADE_UP_STAT, "");
		require(!mount(MADE_UP_STAT, "/proc/stat", NULL, MS_BIND, NULL), "/proc/stat");
		advance_stage(scene);
	}

	if (scene->of_other)
		return start_other(scene);
	start_tasks(scene);
	return getpid();
}
