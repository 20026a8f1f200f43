#include "cpu_mask.h"

#include "proc_stat.h"
#include "scan.h"
#include "sys.h"

#include <errno.h>

static void extend(struct cpu_mask *mask, size_t length)
{
	while (mask->length < length)
		mask->words[mask->length++] = 0;
}

static void add_range(struct cpu_mask *mask, size_t first, size_t last)
{
	extend(mask, last / MASK_WORD_BITS + 1);
	for (size_t word = first / MASK_WORD_BITS; word <= last / MASK_WORD_BITS; word++) {
		unsigned long bits = ~0UL;

		if (word == first / MASK_WORD_BITS)
			bits &= ~0UL << (first % MASK_WORD_BITS);
		if (word == last / MASK_WORD_BITS)
			bits &= ~0UL >> (MASK_WORD_BITS - 1 - last % MASK_WORD_BITS);
		mask->words[word] |= bits;
	}
}

uint32_t cl_mask_count(const struct cpu_mask *mask)
{
	uint32_t count = 0;

	for (size_t i = 0; i < mask->length; i++)
		count += (uint32_t)__builtin_popcountl(mask->words[i]);
	return count;
}

void cl_mask_unite(struct cpu_mask *mask, const struct cpu_mask *other)
{
	extend(mask, other->length);
	for (size_t i = 0; i < other->length; i++)
		mask->words[i] |= other->words[i];
}

void cl_mask_intersect(struct cpu_mask *mask, const struct cpu_mask *other)
{
	for (size_t i = 0; i < mask->length; i++)
		mask->words[i] &= i < other->length ? other->words[i] : 0;
}

static int parse_list(const char *cursor, bool cut, struct cpu_mask *mask)
{
	mask->length = 0;
	if (cut)
		return CPULOAD_TOO_LARGE;
	if (is_at_end(cursor))
		return VISIT_DONE;

	cursor = skip_blanks(cursor);
	do {
		uint64_t first;
		if (!scan_digits(&cursor, &first))
			return CPULOAD_MALFORMED;

		uint64_t last = first;
		if (scan_literal(&cursor, "-") && (!scan_digits(&cursor, &last) || last < first))
			return CPULOAD_MALFORMED;
		if (last >= MAX_CPUS)
			return CPULOAD_TOO_LARGE;
		add_range(mask, first, last);
	} while (scan_literal(&cursor, ","));
	return is_at_end(cursor) ? VISIT_DONE : CPULOAD_MALFORMED;
}

int cl_visit_cpu_list(void *state, const struct line *line)
{
	return parse_list(line->text, line->cut, state);
}

static int add_cpu(void *state, uint32_t number, const struct cpu_ticks *ticks)
{
	(void)ticks;
	add_range(state, number, number);
	return CPULOAD_OK;
}

int cl_read_online_cpus(const struct source *source, struct cpu_mask *mask)
{
	struct machine_ticks machine;
	struct path path;

	cl_path_start(&path, source, "/sys/devices/system/cpu/online");
	int status = cl_find_line(source, &path, cl_visit_cpu_list, mask);

	/* Chroots and recordings often have no /sys. */
	if (status && status != CPULOAD_TOO_LARGE && !cl_optional(source, status)) {
		mask->length = 0;
		status = cl_read_proc_stat(source, &machine, add_cpu, mask);
	}
	if (status)
		mask->length = 0;
	return status == CPULOAD_TOO_LARGE ? status : cl_optional(source, status);
}

int cl_get_affinity(const struct source *source, int32_t thread, struct cpu_mask *mask)
{
	long size = cl_sys_getaffinity(thread, sizeof(mask->words), mask->words);

	mask->length = size < 0 ? 0 : (size_t)size / sizeof(*mask->words);
	if (size < 0)
		return cl_exited_if_gone(
			source, cl_fail_at_process(source, thread, CPULOAD_READ_FAILED, errno));
	return CPULOAD_OK;
}

static int visit_status_line(void *state, const struct line *line)
{
	const char *cursor = line->text;

	return scan_literal(&cursor, "Cpus_allowed_list:") ? parse_list(cursor, line->cut, state)
							   : VISIT_MORE;
}

int cl_read_affinity(const struct source *source, struct task task, struct cpu_mask *mask)
{
	struct path path;

	mask->length = 0;
	cl_path_of_task(&path, source, task, "/status");
	return cl_read_lines(source, &path, visit_status_line, mask);
}
