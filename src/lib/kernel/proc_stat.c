#include "proc_stat.h"

#include "file.h"
#include "scan.h"

/* Guest time, in the two columns after these, is already inside user and nice. */
enum column { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, COLUMN_COUNT };

struct parser {
	struct machine_ticks *machine;
	cpu_visitor visit;
	void *state;
	bool has_total;
};

static HOT int parse_ticks(const char *cursor, struct cpu_ticks *ticks)
{
	uint64_t column[COLUMN_COUNT] = {0};
	size_t count = 0;

	while (count < COLUMN_COUNT && scan_number(&cursor, &column[count]))
		count++;
	if (count <= IDLE || (count < COLUMN_COUNT && !is_at_end(cursor)))
		return CPULOAD_MALFORMED;

	*ticks = (struct cpu_ticks){
		.user = column[USER] + column[NICE],
		.system = column[SYSTEM] + column[IRQ] + column[SOFTIRQ],
		.idle = column[IDLE],
		.iowait = column[IOWAIT],
		.steal = column[STEAL],
	};
	return CPULOAD_OK;
}

static int parse_one_cpu(struct parser *parser, const char *cursor)
{
	struct cpu_ticks ticks;
	uint64_t number;

	if (!scan_number(&cursor, &number))
		return CPULOAD_MALFORMED;
	if (number >= MAX_CPUS || ++parser->machine->cpus > MAX_CPUS)
		return CPULOAD_TOO_LARGE;
	parser->machine->cpu_set_hash = hash_number(parser->machine->cpu_set_hash, number + 1);
	if (!parser->visit)
		return CPULOAD_OK;

	int status = parse_ticks(cursor, &ticks);
	return status ? status : parser->visit(parser->state, (uint32_t)number, &ticks);
}

static HOT int visit_line(void *state, const struct line *line)
{
	struct parser *parser = state;
	const char *cursor = line->text;

	if (!scan_literal(&cursor, "cpu") || !(is_digit(*cursor) || is_blank(*cursor))) {
		bool past_cpus = parser->has_total && parser->machine->cpus;

		return past_cpus && !is_at_end(line->text) ? VISIT_DONE : VISIT_MORE;
	}
	if (line->cut)
		return CPULOAD_TOO_LARGE;
	if (is_digit(*cursor))
		return parse_one_cpu(parser, cursor);
	parser->has_total = true;
	return parse_ticks(cursor, &parser->machine->total);
}

HOT int cl_read_proc_stat(const struct source *source, struct machine_ticks *machine,
			  cpu_visitor visit, void *state)
{
	struct parser parser = {.machine = machine, .visit = visit, .state = state};
	struct path path;

	*machine = (struct machine_ticks){.cpu_set_hash = HASH_START};
	cl_path_start(&path, source, "/proc/stat");

	int status = cl_read_lines(source, &path, visit_line, &parser);
	if (!status && !parser.has_total)
		return cl_fail(source, path.text, CPULOAD_MALFORMED);
	return status;
}
