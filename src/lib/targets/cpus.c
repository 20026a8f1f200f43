/* Every CPU, from the one read of /proc/stat that also serves the machine. */
#include "system.h"

struct cpu {
	struct machine_track machine;
	struct cpu_ticks now;
	bool is_listed;
	bool was_listed;
};

struct cpus {
	struct system system;
	struct array by_number;
	struct array rows; /* numbers */
	uint32_t flags;
};

static int note_cpu(void *state, uint32_t number, const struct cpu_ticks *ticks)
{
	struct array *by_number = state;

	while (by_number->count <= number)
		if (!cl_array_push(by_number, sizeof(struct cpu)))
			return CPULOAD_NO_MEMORY;

	struct cpu *cpu = (struct cpu *)by_number->items + number;
	cpu->now = *ticks;
	cpu->is_listed = true;
	return CPULOAD_OK;
}

static int read_cpus(void *state, struct round *round)
{
	struct cpus *cpus = state;
	struct cpu *all = cpus->by_number.items;

	for (uint32_t i = 0; i < cpus->by_number.count; i++)
		all[i].is_listed = false;

	int status = cl_system_read(&cpus->system, round, note_cpu, &cpus->by_number);
	if (!status && !cl_array_reserve(&cpus->rows, cpus->by_number.count, sizeof(uint32_t)))
		return CPULOAD_NO_MEMORY;
	return status;
}

static void commit_cpus(void *state, const struct round *round, struct report *report)
{
	struct cpus *cpus = state;
	struct cpu *all = cpus->by_number.items;
	bool is_first = !cpus->system.machine.track.has_baseline;

	cl_system_target.commit(&cpus->system, round, report);
	cpus->flags = round->flags;
	cpus->rows.count = 0;
	for (uint32_t number = 0; number < cpus->by_number.count; number++) {
		struct cpu *cpu = &all[number];
		bool changed = !is_first && cpu->is_listed != cpu->was_listed;

		/* A CPU that went offline has one last row, which says so. */
		if (!cpu->is_listed && !cpu->was_listed)
			continue;
		cl_machine_track_advance(&cpu->machine, &cpu->now,
					 cl_system_snapshot(&cpus->system, round, 1, changed));
		cpu->was_listed = cpu->is_listed;
		((uint32_t *)cpus->rows.items)[cpus->rows.count++] = number;
	}
}

static void report_totals(void *state, struct report *report)
{
	cl_system_target.report_totals(&((struct cpus *)state)->system, report);
}

static uint32_t row_count(const void *state)
{
	return ((const struct cpus *)state)->rows.count;
}

static void report_row(void *state, const struct limits *limits, uint32_t index,
		       struct report *report)
{
	struct cpus *cpus = state;
	uint32_t number = ((const uint32_t *)cpus->rows.items)[index];
	struct cpu *cpu = (struct cpu *)cpus->by_number.items + number;

	(void)limits;
	cl_report_machine(report, &cpu->machine, 1, cpus->flags);
	cl_report_total(report, &cpu->machine.track);
	report->reading.id = (int32_t)number;
	report->reading.limit = CPULOAD_LIMIT_ONE_CPU;
}

static void release(void *state)
{
	struct cpus *cpus = state;

	cl_array_free(&cpus->by_number);
	cl_array_free(&cpus->rows);
}

const struct target cl_cpus_target = {
	.name = "cpus",
	.state_size = sizeof(struct cpus),
	.read = read_cpus,
	.commit = commit_cpus,
	.report_totals = report_totals,
	.release = release,
	.row_count = row_count,
	.report_row = report_row,
};
