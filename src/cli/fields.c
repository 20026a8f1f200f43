#include "fields.h"

#include "number.h"

enum {
	ALWAYS = 1 << 0,
	TASK = 1 << 1,
	THREAD = 1 << 2,
	MATCH = 1 << 3,
	LIMIT = 1 << 4,
	CGROUP = 1 << 5,
	SPLIT = 1 << 6,
	MACHINE = 1 << 7,
	PRESSURE = 1 << 8,
	METRICS = 1 << 9,
	COMMAND = 1 << 10,
};

#define ROW(member) offsetof(struct row, member)
#define READING(member) offsetof(struct row, reading.member)

/* CSV columns are in this order, so new fields go at the end. */
static const struct field fields[] = {
	{"seq", FIELD_COUNT, ALWAYS, ROW(seq), NULL, NULL},
	{"time", FIELD_TIME, ALWAYS, ROW(time_ns), NULL, NULL},
	{"target", FIELD_TEXT, ALWAYS, ROW(target), NULL, NULL},
	{"id", FIELD_ID, ALWAYS, ROW(id), NULL, NULL},
	{"status", FIELD_TEXT, ALWAYS, ROW(status), NULL, NULL},
	{"load", FIELD_REAL, ALWAYS, READING(load), "load_ratio",
	 "Share of the capacity used in the last window."},
	{"cores", FIELD_REAL, ALWAYS, READING(cores), "usage_cores",
	 "CPU time used over time elapsed in the last window."},
	{"capacity", FIELD_REAL, ALWAYS, READING(capacity), "capacity_cores",
	 "The least of online CPUs, affinity, cpuset and quota."},
	{"cpu_seconds", FIELD_REAL, ALWAYS, READING(cpu_seconds), "cpu_seconds_total",
	 "CPU time used, carried on across restores."},
	{"window_seconds", FIELD_SECONDS, ALWAYS, READING(window_ns), "window_seconds",
	 "Length of the last window."},

	{"name", FIELD_NAME, TASK, ROW(name), NULL, NULL},
	{"pid", FIELD_COUNT, THREAD, ROW(pid), NULL, NULL},
	{"owner", FIELD_TEXT, MATCH, ROW(owner), NULL, NULL},
	{"command_line", FIELD_TEXT, MATCH, ROW(command_line), NULL, NULL},

	{"limit", FIELD_TEXT, LIMIT, ROW(limit), NULL, NULL},
	{"limit_status", FIELD_TEXT, LIMIT, ROW(limit_status), NULL, NULL},
	{"limit_cgroup", FIELD_TEXT, CGROUP, ROW(limit_cgroup), NULL, NULL},
	{"cgroup", FIELD_TEXT, CGROUP, ROW(cgroup), NULL, NULL},
	{"quota", FIELD_REAL, CGROUP, READING(quota), "quota_cores", "The tightest cgroup quota."},
	{"throttled", FIELD_REAL, CGROUP, READING(throttled), "throttled_ratio",
	 "Share of the last window's quota periods in which the quota was hit."},
	{"throttled_seconds", FIELD_REAL, CGROUP, READING(throttled_seconds),
	 "throttled_seconds_total", "Time held back by the quota, summed over CPUs."},

	{"user", FIELD_REAL, SPLIT, READING(user), "user_ratio", "The load's part in user mode."},
	{"system", FIELD_REAL, SPLIT, READING(system), "system_ratio",
	 "The load's part in the kernel."},
	{"iowait", FIELD_REAL, MACHINE, READING(iowait), "iowait_ratio",
	 "Share of the last window spent idle with I/O outstanding."},
	{"steal", FIELD_REAL, MACHINE, READING(steal), "steal_ratio",
	 "Share of the last window taken by the hypervisor."},
	{"pressure_some", FIELD_REAL, PRESSURE, READING(pressure_some), "pressure_some_ratio",
	 "Share of the last window in which a task waited for a CPU."},
	{"pressure_full", FIELD_REAL, PRESSURE, READING(pressure_full), "pressure_full_ratio",
	 "Share of the last window in which all runnable tasks waited for a CPU."},

	{"resident_bytes", FIELD_COUNT, METRICS, READING(resident_bytes), "resident_memory_bytes",
	 "Resident memory."},
	{"virtual_bytes", FIELD_COUNT, METRICS, READING(virtual_bytes), "virtual_memory_bytes",
	 "Virtual memory."},
	{"threads", FIELD_COUNT, METRICS, READING(threads), "threads", "Threads of the process."},
	{"open_descriptors", FIELD_COUNT, METRICS, READING(open_descriptors), "open_fds",
	 "Open file descriptors."},
	{"descriptor_limit", FIELD_COUNT, METRICS, READING(descriptor_limit), "max_fds",
	 "Soft limit on open file descriptors."},
	{"minor_faults", FIELD_COUNT, METRICS, READING(minor_faults), "minor_page_faults_total",
	 "Page faults that needed no I/O."},
	{"major_faults", FIELD_COUNT, METRICS, READING(major_faults), "major_page_faults_total",
	 "Page faults that needed I/O."},
	{"voluntary_switches", FIELD_COUNT, METRICS, READING(voluntary_switches),
	 "voluntary_context_switches_total", "Times the CPU was given up."},
	{"involuntary_switches", FIELD_COUNT, METRICS, READING(involuntary_switches),
	 "involuntary_context_switches_total", "Times the CPU was taken away."},
	{"read_bytes", FIELD_COUNT, METRICS, READING(read_bytes), "read_bytes_total",
	 "Bytes read through system calls."},
	{"written_bytes", FIELD_COUNT, METRICS, READING(written_bytes), "written_bytes_total",
	 "Bytes written through system calls."},
	{"storage_read_bytes", FIELD_COUNT, METRICS, READING(storage_read_bytes),
	 "storage_read_bytes_total", "Bytes read from block devices."},
	{"storage_written_bytes", FIELD_COUNT, METRICS, READING(storage_written_bytes),
	 "storage_written_bytes_total", "Bytes written to block devices."},
	{"run_queue_wait_seconds", FIELD_SECONDS, METRICS, READING(run_queue_wait_ns),
	 "run_queue_wait_seconds_total", "Time spent runnable, waiting for a CPU."},

	{"elapsed_seconds", FIELD_SECONDS, COMMAND, ROW(elapsed_ns), "command_elapsed_seconds",
	 "How long the command ran."},
	{"mean_cores", FIELD_REAL, COMMAND, ROW(mean_cores), "command_mean_cores",
	 "The command's mean usage over the good windows."},
	{"peak_cores", FIELD_REAL, COMMAND, ROW(peak_cores), "command_peak_cores",
	 "The command's usage in its busiest window."},
	{"exit_status", FIELD_COUNT, COMMAND, ROW(exit_status), "command_exit_status",
	 "The command's exit status."},
	{0},
};

unsigned int field_groups(const struct options *options)
{
	static const unsigned int by_target[] = {
		[CPULOAD_TARGET_SYSTEM] = SPLIT | MACHINE | PRESSURE,
		[CPULOAD_TARGET_CPUS] = SPLIT | MACHINE,
		[CPULOAD_TARGET_CGROUP] = LIMIT | CGROUP | SPLIT | PRESSURE,
		[CPULOAD_TARGET_PROCESS] = TASK | LIMIT | CGROUP,
		[CPULOAD_TARGET_TREE] = TASK | LIMIT | CGROUP,
		[CPULOAD_TARGET_CHILDREN] = TASK | LIMIT | CGROUP | COMMAND,
		[CPULOAD_TARGET_THREADS] = TASK | THREAD | LIMIT,
		[CPULOAD_TARGET_PROCESSES] = TASK | LIMIT,
	};
	unsigned int groups = ALWAYS | by_target[options->target];

	if (options->pattern)
		groups |= MATCH;
	if (options->metrics)
		groups |= METRICS | (options->target == CPULOAD_TARGET_PROCESS ? SPLIT : 0);
	return groups;
}

const struct field *field_next(const struct field *previous, unsigned int groups)
{
	for (const struct field *field = previous ? previous + 1 : fields; field->name; field++)
		if (field->groups & groups)
			return field;
	return NULL;
}

static const void *value_of(const struct field *field, const struct row *row)
{
	return (const char *)row + field->offset;
}

const char *field_text(const struct field *field, const struct row *row)
{
	const char *text = NULL;

	if (field->type == FIELD_TEXT)
		text = *(const char *const *)value_of(field, row);
	else if (field->type == FIELD_NAME)
		text = value_of(field, row);
	else if (field->type == FIELD_ID)
		text = row->id_text;
	return text && *text ? text : NULL;
}

bool field_add_number(struct text *out, const struct field *field, const struct row *row)
{
	if (field->type == FIELD_TEXT || field->type == FIELD_NAME)
		return false;
	if (field->type == FIELD_REAL) {
		double value = *(const double *)value_of(field, row);

		if (value >= 0)
			number_add_precise(out, value);
		return value >= 0;
	}

	int64_t value = *(const int64_t *)value_of(field, row);

	if (value < 0)
		return false;
	if (field->type == FIELD_SECONDS)
		number_add_precise(out, (double)value / NS_PER_SECOND);
	else if (field->type == FIELD_TIME)
		number_add_scaled(out, (uint64_t)value / 1000, 6);
	else
		number_add_scaled(out, (uint64_t)value, 0);
	return true;
}
