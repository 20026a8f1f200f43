/*
 * Times the library beside its peers and beside the bare system calls. Needs root.
 *
 * Usage: speed [25|1100] [PART OF A SCENE'S NAME]
 */
#include "stage.h"

#include <sched.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROCESS .target = CPULOAD_TARGET_PROCESS
#define THREADS .target = CPULOAD_TARGET_THREADS
#define PROCESSES .target = CPULOAD_TARGET_PROCESSES
#define OTHER .of_other = true

static const struct scene scenes[] = {
	{"cpuload_process", PROCESS, .one_line = cpuload_process},
	{"cpuload_process, as PID 1", PROCESS, .one_line = cpuload_process, .is_init = true},
	{"cpuload_process, 1,000 threads", PROCESS, .one_line = cpuload_process, .threads = 1000},
	{"cpuload_process, quota 1 deep", PROCESS, .one_line = cpuload_process, .cgroup_depth = 1},
	{"cpuload_process, quota 8 deep, 10,000 mounts", PROCESS, .one_line = cpuload_process,
	 .cgroup_depth = 8, .mounts = 10000},
	{"cpuload_system", CPULOAD_TARGET_SYSTEM, .one_line = cpuload_system},
	{"cpuload_system, 2,048 CPUs", CPULOAD_TARGET_SYSTEM, .one_line = cpuload_system,
	 .cpus = 2048},
	{"cpuload_container, 1 deep", CPULOAD_TARGET_CGROUP, .one_line = cpuload_container,
	 .cgroup_depth = 1},
	{"cpuload_container, 8 deep, 10,000 mounts", CPULOAD_TARGET_CGROUP,
	 .one_line = cpuload_container, .cgroup_depth = 8, .mounts = 10000},
	{"another process", PROCESS, OTHER},
	{"another process, idle", PROCESS, OTHER, .is_idle = true},
	{"another process, with metrics", PROCESS, OTHER, .flags = CPULOAD_WITH_METRICS},
	{"every CPU", .target = CPULOAD_TARGET_CPUS},
	{"every CPU of 256", CPULOAD_TARGET_CPUS, .cpus = 256},
	{"every CPU of 2,048", CPULOAD_TARGET_CPUS, .cpus = 2048},
	{"own threads, 1", THREADS, .threads = 1},
	{"own threads, 30", THREADS, .threads = 30},
	{"own threads, 1,000", THREADS, .threads = 1000},
	{"own threads, 10,000", THREADS, .threads = 10000},
	{"another's threads, 30", THREADS, OTHER, .threads = 30},
	{"another's threads, 1,000", THREADS, OTHER, .threads = 1000},
	{"another's threads, 10,000", THREADS, OTHER, .threads = 10000},
	{"processes, cores only, 30", PROCESSES, .flags = CPULOAD_CORES_ONLY, .processes = 30},
	{"processes, cores only, 1,000", PROCESSES, .flags = CPULOAD_CORES_ONLY, .processes = 1000},
	{"processes, cores only, 10,000", PROCESSES, .flags = CPULOAD_CORES_ONLY,
	 .processes = 10000},
	{"processes, with capacity, 1,000", PROCESSES, .processes = 1000, .cgroup_depth = 3},
	{"processes, with capacity, 10,000", PROCESSES, .processes = 10000, .cgroup_depth = 3},
	{"tree of 5", CPULOAD_TARGET_TREE, OTHER, .processes = 5},
	{"tree of 1,000", CPULOAD_TARGET_TREE, OTHER, .processes = 1000},
};

enum { CPULOAD, LIBPROC2, LIBGTOP, FLOOR, CONTENDER_COUNT };
enum { QUICK_MS = 25, SLOW_MS = 1100, QUICK_ROUNDS = 81, SLOW_ROUNDS = 11, WARM_ROUNDS = 2 };

static const struct contender *const contenders[CONTENDER_COUNT] = {
	&cpuload_contender, &libproc2_contender, &libgtop_contender, &floor_contender};

static int by_value(const void *one, const void *other)
{
	double left = *(const double *)one;
	double right = *(const double *)other;

	return (left > right) - (left < right);
}

/* Medians in microseconds; 0 for a contender that cannot do the work. */
static void measure(const struct scene *scene, bool is_slow, double medians[CONTENDER_COUNT])
{
	static double times[CONTENDER_COUNT][QUICK_ROUNDS];
	struct stage stages[CONTENDER_COUNT];
	bool is_huge = scene->threads + scene->processes >= 10000;
	int rounds = is_slow ? SLOW_ROUNDS : is_huge ? QUICK_ROUNDS / 4 : QUICK_ROUNDS;
	int pid = set_stage(scene);

	for (int i = 0; i < CONTENDER_COUNT; i++)
		stages[i] = (struct stage){scene, pid, is_slow, NULL};
	for (int round = -WARM_ROUNDS; round < rounds; round++) {
		for (int i = 0; i < CONTENDER_COUNT; i++) {
			/* Slow calls are staggered: each contender's own are SLOW_MS apart. */
			advance_stage(scene);
			usleep(1000 * (is_slow ? SLOW_MS / CONTENDER_COUNT : QUICK_MS));

			int64_t start = now_ns();
			bool can = contenders[i]->call(&stages[i]);
			double elapsed_us = (double)(now_ns() - start) / 1000;

			times[i][round < 0 ? 0 : round] = can ? elapsed_us : 0;
		}
	}
	for (int i = 0; i < CONTENDER_COUNT; i++) {
		qsort(times[i], (size_t)rounds, sizeof(double), by_value);
		medians[i] = times[i][rounds / 2];
	}
}

static void print_row(const struct scene *scene, const double medians[CONTENDER_COUNT])
{
	printf("| %s | %.1f |", scene->name, medians[CPULOAD]);
	for (int peer = LIBPROC2; peer <= LIBGTOP; peer++) {
		if (medians[peer] > 0)
			printf(" %.1f (%.1fx)", medians[peer], medians[peer] / medians[CPULOAD]);
		fputs(" |", stdout);
	}
	printf(" %.1f | %.2f |\n", medians[FLOOR], medians[CPULOAD] / medians[FLOOR]);
}

static bool child_succeeds(int child)
{
	int status;

	return child > 0 && waitpid(child, &status, 0) == child && !status;
}

/* In namespaces of its own, so that it sees only its own tasks and they end with it. */
static bool run(const struct scene *scene, bool is_slow)
{
	double medians[CONTENDER_COUNT];

	fflush(stdout);
	make_cgroups(scene->cgroup_depth);

	int child = fork();
	if (!child) {
		require(!unshare(CLONE_NEWPID | CLONE_NEWNS), "unshare (this needs root)");
		child = fork();
		if (!child && !scene->is_init)
			child = fork();
		if (child)
			exit(!child_succeeds(child));
		measure(scene, is_slow, medians);
		print_row(scene, medians);
		exit(0);
	}

	bool succeeded = child_succeeds(child);
	remove_cgroups(scene->cgroup_depth);
	return succeeded;
}

int main(int argc, char **argv)
{
	bool is_slow = argc > 1 && strtol(argv[1], NULL, 10) == SLOW_MS;
	bool succeeded = true;

	printf("\n| %d ms between calls, µs | cpuload | libproc2 | libgtop | system calls | "
	       "cpuload / system calls |\n|---|--:|--:|--:|--:|--:|\n",
	       is_slow ? SLOW_MS : QUICK_MS);
	for (size_t i = 0; i < sizeof(scenes) / sizeof(*scenes); i++)
		if (argc < 3 || strstr(scenes[i].name, argv[2]))
			succeeded &= run(&scenes[i], is_slow);
	return !succeeded;
}
