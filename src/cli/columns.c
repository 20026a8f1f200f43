#include "columns.h"

#include <string.h>

#include "number.h"

#define OF(target) (1U << CPULOAD_TARGET_##target)
#define ROW(member) offsetof(struct row, member)
#define READING(member) offsetof(struct row, reading.member)

enum {
	MACHINE = OF(SYSTEM) | OF(CPUS),
	NAMED_TASK = OF(PROCESS) | OF(TREE) | OF(CHILDREN),
	TASK = NAMED_TASK | OF(THREADS) | OF(PROCESSES),
	EVERY = MACHINE | TASK | OF(CGROUP),
	METRICS = 1 << 16,
};

enum { LONGEST_NAME = 15, LONGEST_BAR = 50, MILLISECONDS_WIDTH = 4 };

static const struct column all_columns[] = {
	{"TIME", CELL_TIME, 8, 5, EVERY, 0, 0},
	{"CPU", CELL_ID, 4, 1, OF(CPUS), ROW(id), 0},
	{"PID", CELL_ID, 7, 1, TASK & ~OF(THREADS), ROW(id), 0},
	{"PID", CELL_ID, 7, 8, OF(THREADS), ROW(pid), 0},
	{"TID", CELL_ID, 7, 1, OF(THREADS), ROW(id), 0},
	{"CORES", CELL_CORES, 6, RANK_FIGURE, EVERY, READING(cores), 0},
	{"LIMIT", CELL_CORES, 6, RANK_FIGURE, EVERY, READING(capacity), 0},
	{"LOAD", CELL_PERCENT, 6, RANK_FIGURE, EVERY, READING(load), 0},
	{"", CELL_BAR, 8, 6, EVERY, READING(load), 0},
	{"THROTTLED", CELL_PERCENT, 9, 4, NAMED_TASK | OF(CGROUP), READING(throttled), 0},
	{"USER", CELL_PERCENT, 6, 7, MACHINE, READING(user), 0},
	{"SYSTEM", CELL_PERCENT, 6, 7, MACHINE, READING(system), 0},
	{"IOWAIT", CELL_PERCENT, 6, 8, MACHINE, READING(iowait), 0},
	{"STEAL", CELL_PERCENT, 6, 8, MACHINE, READING(steal), 0},
	{"PRESSURE", CELL_PERCENT, 8, 9, OF(SYSTEM) | OF(CGROUP), READING(pressure_some), 0},
	{"CPU-SECS", CELL_SECONDS, 9, 7, TASK | OF(CGROUP), READING(cpu_seconds), 0},
	{"RSS", CELL_BYTES, 5, 3, METRICS, READING(resident_bytes), 0},
	{"VIRT", CELL_BYTES, 5, 10, METRICS, READING(virtual_bytes), 0},
	{"THR", CELL_COUNT, 5, 9, METRICS, READING(threads), 0},
	{"FDS", CELL_COUNT, 5, 3, METRICS, READING(open_descriptors), 0},
	{"FAULTS", CELL_COUNT, 6, 3, METRICS, READING(minor_faults), READING(major_faults)},
	{"MAJOR", CELL_COUNT, 5, 10, METRICS, READING(major_faults), 0},
	{"SWITCH", CELL_COUNT, 6, 3, METRICS, READING(voluntary_switches),
	 READING(involuntary_switches)},
	{"INVOL", CELL_COUNT, 5, 10, METRICS, READING(involuntary_switches), 0},
	{"READ", CELL_BYTES, 5, 3, METRICS, READING(read_bytes), 0},
	{"WRITE", CELL_BYTES, 5, 3, METRICS, READING(written_bytes), 0},
	{"RUNQ-S", CELL_NANOSECONDS, 7, 11, METRICS, READING(run_queue_wait_ns), 0},
	{"STATUS", CELL_STATUS, 8, 1, EVERY, 0, 0},
	{"NAME", CELL_NAME, 8, 2, TASK, 0, 0},
	{"CGROUP", CELL_NAME, 8, 2, OF(CGROUP), 0, 0},
};

_Static_assert(sizeof(all_columns) <= sizeof(((struct layout *)0)->columns), "layout is too small");

static int spare_width(const struct layout *layout, const struct screen *screen)
{
	int spare = screen->columns;

	for (int i = 0; i < layout->count; i++)
		spare -= layout->columns[i].width + (i > 0);
	return spare;
}

static void drop_least_needed(struct layout *layout)
{
	int least = 0;

	for (int i = 1; i < layout->count; i++)
		if (layout->columns[i].rank >= layout->columns[least].rank)
			least = i;
	layout->count--;
	memmove(&layout->columns[least], &layout->columns[least + 1],
		(size_t)(layout->count - least) * sizeof(*layout->columns));
}

static void widen(struct layout *layout, const struct screen *screen, enum cell cell, int most)
{
	int spare = spare_width(layout, screen);

	for (int i = 0; i < layout->count; i++) {
		struct column *column = &layout->columns[i];

		if (column->cell == cell && spare > 0)
			column->width = spare < most - column->width ? column->width + spare : most;
	}
}

void layout_choose(struct layout *layout, const struct options *options,
		   const struct screen *screen)
{
	unsigned int table = 1U << options->target | (options->metrics ? METRICS : 0);
	enum cell left_out = screen->is_terminal ? CELL_STATUS : CELL_BAR;

	layout->count = 0;
	for (size_t i = 0; i < sizeof(all_columns) / sizeof(*all_columns); i++) {
		struct column column = all_columns[i];

		if (column.cell == CELL_TIME && options->interval_ns < NS_PER_SECOND)
			column.width += MILLISECONDS_WIDTH;
		if (column.tables & table && column.cell != left_out)
			layout->columns[layout->count++] = column;
	}
	while (layout->count > 1 && spare_width(layout, screen) < 0)
		drop_least_needed(layout);
	widen(layout, screen, CELL_NAME, options->cgroup ? screen->columns / 4 : LONGEST_NAME);
	widen(layout, screen, CELL_BAR, LONGEST_BAR);
	widen(layout, screen, CELL_NAME, screen->columns);
}
