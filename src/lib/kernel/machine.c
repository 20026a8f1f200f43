#include "machine.h"

#include "file.h"
#include "scan.h"
#include "units.h"

static int visit_boot_id(void *state, const struct line *line)
{
	*(uint64_t *)state = hash_text(HASH_START, line->text) | 1;
	return VISIT_DONE;
}

int cl_read_boot_id(const struct source *source, uint64_t *boot_id)
{
	struct path path;

	*boot_id = 0;
	cl_path_start(&path, source, "/proc/sys/kernel/random/boot_id");
	return cl_optional(source, cl_find_line(source, &path, visit_boot_id, boot_id));
}

static int visit_boot_offset(void *state, const struct line *line)
{
	const char *cursor = line->text;
	uint64_t seconds;
	uint64_t nanoseconds;

	/* Linux 5.6 names the clock by its number. */
	if (!scan_literal(&cursor, "boottime ") && !scan_literal(&cursor, "7 "))
		return VISIT_MORE;
	cursor = skip_blanks(cursor);

	bool negative = scan_literal(&cursor, "-");
	if (!scan_number(&cursor, &seconds) || !scan_number(&cursor, &nanoseconds))
		return CPULOAD_MALFORMED;
	*(int64_t *)state =
		(int64_t)((negative ? -seconds : seconds) * NS_PER_SECOND + nanoseconds);
	return VISIT_DONE;
}

int cl_read_boot_offset(const struct source *source, int64_t *offset_ns)
{
	struct path path;

	cl_path_start(&path, source, "/proc/self/timens_offsets");
	return cl_optional(source, cl_read_lines(source, &path, visit_boot_offset, offset_ns));
}

int cl_has_real_proc(const struct source *source, bool *is_real)
{
	struct path path;

	cl_path_start(&path, source, "/proc");
	return cl_is_kernel_file(source, &path, is_real);
}

static int visit_task_count(void *state, const struct line *line)
{
	const char *slash = strchr(line->text, '/');

	return slash && scan_keyed(slash, "/", state) ? VISIT_DONE : CPULOAD_MALFORMED;
}

int cl_read_task_count(const struct source *source, uint64_t *count)
{
	struct path path;

	cl_path_start(&path, source, "/proc/loadavg");
	return cl_find_line(source, &path, visit_task_count, count);
}
