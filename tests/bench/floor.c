/* The system calls that a scene needs, on paths made beforehand, with no parsing. */
#include "stage.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum action { READ, READ_TO_END, LIST, STAT, CLOCK, AFFINITY };
enum { PROCESS_CLOCK = 2, THREAD_CLOCK = 6 };

struct step {
	enum action action;
	int id;
	char *path;
};

struct plan {
	size_t count;
	struct step steps[];
};

enum { MAX_STEPS = 50000 };

static void add(struct plan *plan, enum action action, int id, const char *folder, const char *name)
{
	struct step *step = &plan->steps[plan->count++];

	require(plan->count < MAX_STEPS, "too many steps");
	*step = (struct step){action, id, NULL};
	require(asprintf(&step->path, "%s%s", folder, name) >= 0, "asprintf");
}

static void add_clock(struct plan *plan, int id, unsigned kind)
{
	add(plan, CLOCK, (int)(~(unsigned)id << 3 | kind), "", "");
}

static void add_limits(struct plan *plan, const struct stage *stage, const char *process)
{
	bool is_v1 = has_cgroup_v1();

	add(plan, READ_TO_END, 0, process, "/cgroup");
	if (!stage->scene->cgroup_depth || stage->scene->target != CPULOAD_TARGET_PROCESS)
		add(plan, READ, 0, "/sys/devices/system/cpu/online", "");
	add(plan, AFFINITY, stage->pid, "", "");
	for (int level = 0; level <= stage->scene->cgroup_depth; level++)
		add(plan, READ, 0, cgroup_folder("cpu", level),
		    is_v1 ? "/cpu.cfs_quota_us" : "/cpu.max");
	if (is_v1 && stage->scene->cgroup_depth)
		add(plan, READ, 0, cgroup_folder("cpu", 1), "/cpu.cfs_period_us");
}

static void add_task(struct plan *plan, const struct stage *stage, const char *folder, int id)
{
	const struct scene *scene = stage->scene;
	char task[96];

	snprintf(task, sizeof(task), "%s/%d", folder, id);
	if (scene->flags & CPULOAD_WITH_METRICS) {
		add(plan, READ, 0, task, "/status");
		add(plan, READ, 0, task, "/schedstat");
	} else if (scene->target != CPULOAD_TARGET_THREADS) {
		add_clock(plan, id, PROCESS_CLOCK);
	} else if (scene->of_other) {
		add(plan, READ, 0, task, "/schedstat");
	} else {
		add_clock(plan, id, THREAD_CLOCK);
	}
	if (stage->is_slow && scene->target == CPULOAD_TARGET_PROCESSES && !scene->flags)
		add(plan, AFFINITY, id, "", "");
}

static void add_tasks(struct plan *plan, const struct stage *stage, const char *folder)
{
	DIR *listing = opendir(folder);

	require(listing, folder);
	add(plan, LIST, 0, folder, "");
	for (const struct dirent *entry; (entry = readdir(listing));) {
		int id = (int)strtol(entry->d_name, NULL, 10);

		if (id)
			add_task(plan, stage, folder, id);
	}
	closedir(listing);
}

static void add_process(struct plan *plan, const struct stage *stage, const char *process)
{
	const struct scene *scene = stage->scene;
	bool has_metrics = scene->flags & CPULOAD_WITH_METRICS;
	char tasks[64];

	add_clock(plan, scene->of_other ? stage->pid : 0, PROCESS_CLOCK);
	if (scene->of_other)
		add(plan, STAT, 0, process, "");
	/* For reaped time, an exec from another thread, or faults. */
	if (has_metrics || (scene->of_other && scene->target != CPULOAD_TARGET_PROCESS))
		add(plan, READ, 0, process, "/stat");
	if (has_metrics) {
		add(plan, READ, 0, process, "/io");
		add(plan, READ, 0, process, "/limits");
		add(plan, STAT, 0, process, "/fd");
	}
	snprintf(tasks, sizeof(tasks), "%s/task", process);
	if (has_metrics || scene->target == CPULOAD_TARGET_THREADS)
		add_tasks(plan, stage, tasks);
}

static struct plan *plan_for(const struct stage *stage)
{
	const struct scene *scene = stage->scene;
	struct plan *plan = calloc(1, sizeof(*plan) + MAX_STEPS * sizeof(struct step));
	bool is_list = scene->target == CPULOAD_TARGET_THREADS ||
		       scene->target == CPULOAD_TARGET_PROCESSES;
	char own[32] = "/proc/self";
	char process[32] = "/proc/self";

	require(plan, "calloc");
	if (scene->target == CPULOAD_TARGET_SYSTEM || scene->target == CPULOAD_TARGET_CPUS) {
		add(plan, scene->cpus ? READ_TO_END : READ, 0, "/proc/stat", "");
		return plan;
	}

	if (!scene->is_init)
		snprintf(own, sizeof(own), "/proc/%d", getpid());
	if (scene->of_other)
		snprintf(process, sizeof(process), "/proc/%d", stage->pid);
	add(plan, STAT, 0, own, "");
	if (scene->target == CPULOAD_TARGET_CGROUP)
		add(plan, READ, 0, cgroup_folder("cpuacct", scene->cgroup_depth),
		    has_cgroup_v1() ? "/cpuacct.usage" : "/cpu.stat");
	else if (scene->target != CPULOAD_TARGET_PROCESSES)
		add_process(plan, stage, process);
	if (scene->target == CPULOAD_TARGET_PROCESSES || scene->target == CPULOAD_TARGET_TREE)
		add_tasks(plan, stage, "/proc");

	if (stage->is_slow && !(scene->flags & CPULOAD_CORES_ONLY))
		add_limits(plan, stage, process);
	if (stage->is_slow && is_list && !scene->flags)
		add(plan, READ_TO_END, 0, cgroup_folder("cpu", scene->cgroup_depth),
		    has_cgroup_v1() ? "/tasks" : "/cgroup.threads");
	return plan;
}

static void read_path(const struct step *step)
{
	static char buffer[32768];
	int descriptor = open(step->path, O_RDONLY | O_CLOEXEC);

	if (step->action == LIST)
		while (syscall(SYS_getdents64, descriptor, buffer, sizeof(buffer)) > 0)
			continue;
	else
		while (read(descriptor, buffer, sizeof(buffer)) > 0 && step->action == READ_TO_END)
			continue;
	close(descriptor);
}

static bool call_floor(struct stage *stage)
{
	if (!stage->state)
		stage->state = plan_for(stage);

	const struct plan *plan = stage->state;
	struct timespec time;
	struct stat about;
	cpu_set_t mask;

	for (const struct step *step = plan->steps; step < plan->steps + plan->count; step++) {
		if (step->action == CLOCK)
			clock_gettime(step->id, &time);
		else if (step->action == AFFINITY)
			sched_getaffinity(step->id, sizeof(mask), &mask);
		else if (step->action == STAT)
			stat(step->path, &about);
		else
			read_path(step);
	}
	return true;
}

const struct contender floor_contender = {"system calls", call_floor};
