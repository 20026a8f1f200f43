/* Each input goes through every parser of a process's files. */
#include "support/fuzz.h"

#include "kernel/cpu_mask.h"
#include "kernel/task.h"
#include "kernel/task_resources.h"

static const struct task task = {100, 0};

static int note_id(void *state, int32_t id, uint64_t inode)
{
	(void)state, (void)inode;
	REQUIRE(id >= 0);
	note((uint64_t)id);
	return VISIT_MORE;
}

static void note_count(int64_t count)
{
	REQUIRE(count >= -1);
	note((uint64_t)count);
}

static void parse_resources(const struct source *source)
{
	struct task_status status;
	struct task_io io;
	int64_t count;

	if (note_status(source, cl_read_task_status(source, task, &status))) {
		note_count(status.resident_bytes);
		note_count(status.virtual_bytes);
		note_count(status.voluntary_switches);
		note_count(status.involuntary_switches);
	}
	if (note_status(source, cl_read_task_io(source, task, &io))) {
		note_count(io.read_bytes);
		note_count(io.written_bytes);
		note_count(io.storage_read_bytes);
		note_count(io.storage_written_bytes);
	}
	if (note_status(source, cl_read_descriptor_limit(source, task, &count)))
		note_count(count);
}

static void parse(const struct source *source)
{
	struct task_schedule schedule;
	struct task_stat stat;
	struct task_ids ids;
	struct cpu_mask mask;
	char name[16];

	if (note_status(source, cl_read_task_stat(source, task, &stat))) {
		REQUIRE(stat.pid >= 0 && stat.parent >= 0);
		note(stat.user_ticks + 3 * stat.system_ticks + 5 * stat.reaped_ticks);
		note(stat.start_ticks + 3 * stat.threads + 5 * stat.stack_address);
	}
	if (note_status(source, cl_read_task_ids(source, task.pid, &ids)))
		note((uint64_t)ids.process + ids.namespaces);
	if (note_status(source, cl_read_task_schedule(source, task, &schedule)))
		note(schedule.run_ns + 3 * schedule.wait_ns);
	if (note_status(source, cl_read_affinity(source, task, &mask)))
		note(cl_mask_count(&mask));
	note_status(source, cl_read_task_name(source, task, name, sizeof(name)));
	note_text(name);
	note_status(source, cl_list_threads(source, task.pid, note_id, NULL));
	parse_resources(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	load_input(data, size);
	compare_reads(parse);
	return 0;
}
