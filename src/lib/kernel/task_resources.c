#include "task_resources.h"

#include "file.h"
#include "scan.h"

struct field {
	const char *key;
	int64_t unit;
	int64_t *value;
};

struct fields {
	const struct field *list;
	size_t count;
	size_t missing;
};

static int visit_field(void *state, const struct line *line)
{
	struct fields *fields = state;

	for (const struct field *field = fields->list; field < fields->list + fields->count;
	     field++) {
		uint64_t number;

		if (*field->value < 0 && scan_keyed(line->text, field->key, &number) &&
		    number <= (uint64_t)(INT64_MAX / field->unit)) {
			*field->value = (int64_t)number * field->unit;
			return --fields->missing ? VISIT_MORE : VISIT_DONE;
		}
	}
	return VISIT_MORE;
}

static int read_fields(const struct source *source, struct task task, const char *name,
		       const struct field *list, size_t count)
{
	struct fields fields = {list, count, count};
	struct path path;

	for (size_t i = 0; i < count; i++)
		*list[i].value = -1;
	cl_path_of_task(&path, source, task, name);
	return cl_exited_if_gone(source, cl_read_lines(source, &path, visit_field, &fields));
}

int cl_read_task_status(const struct source *source, struct task task, struct task_status *status)
{
	const struct field list[] = {
		{"VmSize:", 1024, &status->virtual_bytes},
		{"VmRSS:", 1024, &status->resident_bytes},
		{"voluntary_ctxt_switches:", 1, &status->voluntary_switches},
		{"nonvoluntary_ctxt_switches:", 1, &status->involuntary_switches},
	};

	return read_fields(source, task, "/status", list, sizeof(list) / sizeof(*list));
}

int cl_read_task_io(const struct source *source, struct task task, struct task_io *io)
{
	const struct field list[] = {
		{"rchar:", 1, &io->read_bytes},
		{"wchar:", 1, &io->written_bytes},
		{"read_bytes:", 1, &io->storage_read_bytes},
		{"write_bytes:", 1, &io->storage_written_bytes},
	};

	return read_fields(source, task, "/io", list, sizeof(list) / sizeof(*list));
}

static int count_entry(void *state, int32_t id, uint64_t inode)
{
	(void)id;
	(void)inode;
	++*(int64_t *)state;
	return VISIT_MORE;
}

int cl_count_descriptors(const struct source *source, struct task task, bool is_caller,
			 int64_t *count)
{
	int64_t listed = is_caller ? -1 : 0;
	struct stat about;
	struct path path;

	cl_path_of_task(&path, source, task, "/fd");
	/* From Linux 6.2 the folder's size is the count, and a server may have 100,000. */
	if (!source->root && !cl_stat(source, &path, &about) && about.st_size > 0) {
		*count = about.st_size;
		return CPULOAD_OK;
	}

	int status = cl_list_ids(source, &path, count_entry, &listed);
	*count = status ? -1 : listed;
	return cl_exited_if_gone(source, status);
}

static int visit_limit(void *state, const struct line *line)
{
	const char *cursor = line->text;
	uint64_t limit = INT64_MAX;

	if (!scan_literal(&cursor, "Max open files"))
		return VISIT_MORE;
	cursor = skip_blanks(cursor);
	if (!scan_literal(&cursor, "unlimited") && !scan_number(&cursor, &limit))
		return CPULOAD_MALFORMED;
	*(int64_t *)state = limit < INT64_MAX ? (int64_t)limit : INT64_MAX;
	return VISIT_DONE;
}

int cl_read_descriptor_limit(const struct source *source, struct task task, int64_t *limit)
{
	struct path path;

	*limit = -1;
	cl_path_of_task(&path, source, task, "/limits");
	return cl_exited_if_gone(source, cl_find_line(source, &path, visit_limit, limit));
}
