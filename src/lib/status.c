#include "status.h"

#include <stddef.h>

static const struct {
	const char *name;
	const char *text;
} statuses[STATUS_COUNT] = {
	[CPULOAD_OK] = {"ok", "the figure is good"},
	[CPULOAD_TOO_SOON] = {"too_soon", "the window is under 20 ms"},
	[CPULOAD_NOT_YET] = {"not_yet", "there is no earlier sample to compare with"},
	[CPULOAD_RESTORED] = {"restored", "the sampling process was restored from a checkpoint"},
	[CPULOAD_FORKED] = {"forked", "the baseline was taken before a fork"},
	[CPULOAD_REPLACED] = {"replaced", "the target was restored, or another took its place"},
	[CPULOAD_MOVED] = {"moved", "the process is now accounted in another cgroup"},
	[CPULOAD_CPUS_CHANGED] = {"cpus_changed", "a CPU went offline or came online"},
	[CPULOAD_COUNTER_FELL] = {"counter_fell", "a CPU time counter went backwards"},
	[CPULOAD_CLOCK_FELL] = {"clock_fell", "the clock went backwards"},
	[CPULOAD_IMPLAUSIBLE] = {"implausible", "the counters do not fit the time that passed"},
	[CPULOAD_CHECKPOINTING] = {"checkpointing", "a checkpoint is under way"},
	[CPULOAD_EXITED] = {"exited", "the target has exited or does not exist"},
	[CPULOAD_DENIED] = {"denied", "permission to read the target was denied"},
	[CPULOAD_UNSUPPORTED] = {"unsupported", "this system does not offer the figure"},
	[CPULOAD_NOT_A_PROCESS] = {"not_a_process", "the id is that of a thread, not a process"},
	[CPULOAD_CGROUP_MISMATCH] = {"cgroup_mismatch",
				     "cgroup v1 accounts for another group than it limits"},
	[CPULOAD_CGROUP_HIDDEN] = {"cgroup_hidden", "no mount shows the cgroup"},
	[CPULOAD_READ_FAILED] = {"read_failed", "a file could not be read"},
	[CPULOAD_MALFORMED] = {"malformed", "a file is not in the kernel's format"},
	[CPULOAD_TOO_LARGE] = {"too_large", "the input is past a size limit"},
	[CPULOAD_NO_MEMORY] = {"no_memory", "out of memory"},
	[CPULOAD_INVALID_ARGUMENT] = {"invalid_argument", "an argument is invalid"},
};

const char *cpuload_status_name(int32_t status)
{
	return status >= 0 && status < STATUS_COUNT ? statuses[status].name : NULL;
}

const char *cpuload_status_text(int32_t status)
{
	return cpuload_status_name(status) ? statuses[status].text : "unknown status";
}

const char *cpuload_version(void)
{
	return PACKAGE_VERSION;
}
