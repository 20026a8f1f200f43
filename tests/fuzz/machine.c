/* Each input goes through every parser of the machine's files. */
#include "support/fuzz.h"

#include "kernel/cgroup_files.h"
#include "kernel/clock.h"
#include "kernel/cpu_mask.h"
#include "kernel/machine.h"
#include "kernel/proc_stat.h"

static int note_cpu(void *state, uint32_t number, const struct cpu_ticks *ticks)
{
	(void)state;
	REQUIRE(number < MAX_CPUS);
	note(number);
	note(ticks->user + 3 * ticks->system + 5 * ticks->idle + 7 * ticks->iowait + ticks->steal);
	return CPULOAD_OK;
}

static void parse(const struct source *source)
{
	struct machine_ticks machine;
	struct pressure_counters pressure;
	struct cpu_mask mask;
	uint64_t number;
	int64_t time_ns = 0;

	if (note_status(source, cl_read_proc_stat(source, &machine, note_cpu, NULL))) {
		uint64_t cpu_set_hash = machine.cpu_set_hash;

		note_cpu(NULL, 0, &machine.total);
		REQUIRE(cl_read_proc_stat(source, &machine, NULL, NULL) == CPULOAD_OK);
		REQUIRE(machine.cpus <= MAX_CPUS && machine.cpu_set_hash == cpu_set_hash);
	}
	if (note_status(source, cl_read_online_cpus(source, &mask)))
		note(cl_mask_count(&mask));
	if (note_status(source, cl_read_uptime(source, &time_ns)))
		REQUIRE(time_ns >= 0);
	note_status(source, cl_read_boot_offset(source, &time_ns));
	note((uint64_t)time_ns);
	if (note_status(source, cl_read_boot_id(source, &number)))
		note(number);
	if (note_status(source, cl_read_task_count(source, &number)))
		note(number);
	if (note_status(source, cl_read_pressure(source, NULL, &pressure)))
		note(pressure.some_us + 3 * pressure.full_us);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	load_input(data, size);
	compare_reads(parse);
	return 0;
}
