/* cpuload and its peers, each doing a scene's work in its cheapest way. */
#include "scene.h"

#include <glibtop.h>
#include <glibtop/cpu.h>
#include <glibtop/proctime.h>
#include <libproc2/pids.h>
#include <libproc2/stat.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof(*(array))))

/* The first call has no figure. Any later one without a new figure would be timed for nothing. */
static void require_figure(bool is_first, bool has_figure)
{
	if (!is_first && !has_figure) {
		fputs("cpuload gave no new figure\n", stderr);
		exit(1);
	}
}

static bool call_cpuload(struct stage *stage)
{
	const struct scene *scene = stage->scene;
	struct cpuload_reading reading = {.size = sizeof(reading)};
	struct cpuload_sampler *sampler = stage->state;
	bool is_first = !stage->state;

	if (scene->one_line) {
		stage->state = stage;
		require_figure(is_first, scene->one_line() >= 0);
		return true;
	}
	if (is_first) {
		struct cpuload_config config = {.size = sizeof(config),
						.target = scene->target,
						.flags = scene->flags,
						.pid = scene->of_other ? stage->pid : 0};

		require(!cpuload_sampler_new(&config, &sampler), "cpuload_sampler_new");
		stage->state = sampler;
	}

	require_figure(is_first, cpuload_sample(sampler, &reading) == CPULOAD_OK);
	for (uint32_t row = 0, rows = cpuload_row_count(sampler); row < rows; row++)
		require_figure(is_first, cpuload_row(sampler, row, &reading) == CPULOAD_OK);
	return true;
}

static bool call_libproc2_stat(struct stage *stage)
{
	static enum stat_item items[] = {STAT_TIC_ID, STAT_TIC_SUM_DELTA_BUSY,
					 STAT_TIC_SUM_DELTA_TOTAL};
	struct stat_info *info = stage->state;

	require(info || procps_stat_new(&info) >= 0, "procps_stat_new");
	stage->state = info;
	if (stage->scene->target == CPULOAD_TARGET_CPUS)
		require(procps_stat_reap(info, STAT_REAP_CPUS_ONLY, items, COUNT(items)), "reap");
	else
		require(procps_stat_select(info, items, COUNT(items)), "select");
	return true;
}

static bool call_libproc2_pids(struct stage *stage)
{
	static enum pids_item items[] = {
		PIDS_ID_PID,
		PIDS_TICS_ALL_DELTA,
		PIDS_ID_PPID,
		PIDS_TICS_ALL_C,
		/* The metrics that it has; no switches, descriptors or run-queue wait. */
		PIDS_VM_RSS,
		PIDS_VM_SIZE,
		PIDS_NLWP,
		PIDS_FLT_MIN,
		PIDS_IO_READ_BYTES,
	};
	const struct scene *scene = stage->scene;
	struct pids_info *info = stage->state;
	unsigned pid = (unsigned)stage->pid;
	int count = scene->flags & CPULOAD_WITH_METRICS    ? COUNT(items)
		    : scene->target == CPULOAD_TARGET_TREE ? 4
							   : 2;
	struct pids_fetch *fetched;

	require(info || procps_pids_new(&info, items, count) >= 0, "procps_pids_new");
	stage->state = info;
	if (scene->target == CPULOAD_TARGET_PROCESS)
		fetched = procps_pids_select(info, &pid, 1, PIDS_SELECT_PID);
	else if (scene->target == CPULOAD_TARGET_THREADS)
		fetched = procps_pids_select(info, &pid, 1, PIDS_SELECT_PID_THREADS);
	else
		fetched = procps_pids_reap(info, PIDS_FETCH_TASKS_ONLY);
	require(fetched && fetched->counts->total, "libproc2");
	return true;
}

static bool call_libproc2(struct stage *stage)
{
	switch (stage->scene->target) {
	case CPULOAD_TARGET_SYSTEM:
	case CPULOAD_TARGET_CPUS:
		return call_libproc2_stat(stage);
	case CPULOAD_TARGET_CGROUP:
		return false;
	default:
		return call_libproc2_pids(stage);
	}
}

/* It gives raw counters, and leaves the arithmetic to its caller. */
static bool call_libgtop(struct stage *stage)
{
	const struct scene *scene = stage->scene;
	static glibtop_proc_time process;
	static glibtop_cpu machine;

	/* It counts the CPUs once, up to 1,024. */
	if (scene->cpus)
		return false;
	if (!stage->state)
		stage->state = glibtop_init();
	if (scene->target == CPULOAD_TARGET_PROCESS && !(scene->flags & CPULOAD_WITH_METRICS))
		glibtop_get_proc_time(&process, stage->pid);
	else if (scene->target == CPULOAD_TARGET_SYSTEM || scene->target == CPULOAD_TARGET_CPUS)
		glibtop_get_cpu(&machine);
	else
		return false;
	return true;
}

const struct contender cpuload_contender = {"cpuload", call_cpuload};
const struct contender libproc2_contender = {"libproc2", call_libproc2};
const struct contender libgtop_contender = {"libgtop", call_libgtop};
