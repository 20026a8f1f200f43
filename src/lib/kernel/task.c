#include "task.h"

#include "scan.h"
#include "units.h"

#include <errno.h>

static int find_task_line(const struct source *source, struct task task, const char *name,
			  line_visitor visit, void *state)
{
	struct path path;

	cl_path_of_task(&path, source, task, name);
	return cl_exited_if_gone(source, cl_find_line(source, &path, visit, state));
}

HOT int cl_read_proc_entry(const struct source *source, int32_t pid, struct proc_entry *entry)
{
	struct task_folder folder;
	struct stat about;

	if (!cl_try_stat(cl_task_folder(&folder, (struct task){pid, 0}), &about))
		return cl_exited_if_gone(
			source, cl_fail_at_process(source, pid, CPULOAD_READ_FAILED, errno));
	*entry = (struct proc_entry){about.st_dev, about.st_ino,
				     about.st_ctim.tv_sec * NS_PER_SECOND + about.st_ctim.tv_nsec};
	return CPULOAD_OK;
}

int cl_has_one_thread(const struct source *source, int32_t pid, bool *has_one)
{
	struct stat about;
	struct path path;

	cl_path_of_task(&path, source, (struct task){pid, 0}, "/task");
	int status = cl_exited_if_gone(source, cl_stat(source, &path, &about));

	/* One link for each thread, and two for the folder. */
	*has_one = !status && about.st_nlink == 3;
	return status;
}

static bool scan_id(const char **cursor, int32_t *id)
{
	uint64_t number;

	if (!scan_number(cursor, &number) || number > INT32_MAX)
		return false;
	*id = (int32_t)number;
	return true;
}

/* Fields 3 to 28 of proc_pid_stat(5). */
static bool parse_stat_fields(const char *cursor, struct task_stat *stat)
{
	uint64_t reaped_user;
	uint64_t reaped_system;

	stat->state = *skip_blanks(cursor);
	if (!(skip_fields(&cursor, 1) && scan_id(&cursor, &stat->parent) &&
	      skip_fields(&cursor, 5) && scan_number(&cursor, &stat->minor_faults) &&
	      skip_fields(&cursor, 1) && scan_number(&cursor, &stat->major_faults) &&
	      skip_fields(&cursor, 1) && scan_number(&cursor, &stat->user_ticks) &&
	      scan_number(&cursor, &stat->system_ticks) && scan_number(&cursor, &reaped_user) &&
	      scan_number(&cursor, &reaped_system) && skip_fields(&cursor, 2) &&
	      scan_number(&cursor, &stat->threads) && skip_fields(&cursor, 1) &&
	      scan_number(&cursor, &stat->start_ticks)))
		return false;
	stat->reaped_ticks = reaped_user + reaped_system;

	/* Load needs none of the rest. */
	if (scan_number(&cursor, &stat->virtual_bytes) &&
	    scan_number(&cursor, &stat->resident_pages) && skip_fields(&cursor, 3))
		scan_number(&cursor, &stat->stack_address);
	return true;
}

/* The name may hold parentheses and newlines, but is too short to pass for all the fields. */
static int visit_stat_line(void *state, const struct line *line)
{
	struct task_stat *stat = state;
	const char *cursor = line->text;
	const char *name_end = memrchr(line->text, ')', line->length);

	if (line->cut)
		return CPULOAD_TOO_LARGE;
	if (!stat->pid && !scan_id(&cursor, &stat->pid))
		return CPULOAD_MALFORMED;
	return name_end && parse_stat_fields(name_end + 1, stat) ? VISIT_DONE : VISIT_MORE;
}

int cl_read_task_stat(const struct source *source, struct task task, struct task_stat *stat)
{
	*stat = (struct task_stat){0};
	return find_task_line(source, task, "/stat", visit_stat_line, stat);
}

static int visit_ids_line(void *state, const struct line *line)
{
	struct task_ids *ids = state;
	const char *cursor = line->text;

	if (scan_literal(&cursor, "Tgid:"))
		return scan_id(&cursor, &ids->process) ? VISIT_MORE : CPULOAD_MALFORMED;
	if (!scan_literal(&cursor, "NSpid:"))
		return VISIT_MORE;
	while (skip_fields(&cursor, 1))
		ids->namespaces++;
	return ids->process ? VISIT_DONE : VISIT_MORE;
}

int cl_read_task_ids(const struct source *source, int32_t pid, struct task_ids *ids)
{
	struct path path;

	*ids = (struct task_ids){0};
	cl_path_of_task(&path, source, (struct task){pid, 0}, "/status");
	return cl_read_lines(source, &path, visit_ids_line, ids);
}

static int visit_schedule_line(void *state, const struct line *line)
{
	struct task_schedule *schedule = state;
	const char *cursor = line->text;

	return scan_number(&cursor, &schedule->run_ns) &&
			       scan_number(&cursor, &schedule->wait_ns) &&
			       scan_number(&cursor, &schedule->runs)
		       ? VISIT_DONE
		       : CPULOAD_MALFORMED;
}

int cl_read_task_schedule(const struct source *source, struct task task,
			  struct task_schedule *schedule)
{
	return find_task_line(source, task, "/schedstat", visit_schedule_line, schedule);
}

struct name_buffer {
	char *bytes;
	size_t room;
	size_t length;
	bool started;
};

static int visit_name_line(void *state, const struct line *line)
{
	struct name_buffer *name = state;

	if (name->started && name->length < name->room)
		name->bytes[name->length++] = '\n';
	name->started = true;

	size_t left = name->room - name->length;
	size_t length = line->length < left ? line->length : left;
	memcpy(name->bytes + name->length, line->text, length);
	name->length += length;
	return name->length < name->room ? VISIT_MORE : VISIT_DONE;
}

int cl_read_task_name(const struct source *source, struct task task, char *name, size_t size)
{
	struct name_buffer buffer = {.bytes = name, .room = size - 1};
	struct path path;

	cl_path_of_task(&path, source, task, "/comm");
	int status = cl_read_lines(source, &path, visit_name_line, &buffer);
	name[status ? 0 : buffer.length] = '\0';
	return cl_exited_if_gone(source, status);
}

int cl_list_processes(const struct source *source, id_visitor visit, void *state)
{
	struct path path;

	cl_path_start(&path, source, "/proc");
	return cl_list_ids(source, &path, visit, state);
}

int cl_list_threads(const struct source *source, int32_t pid, id_visitor visit, void *state)
{
	struct path path;

	cl_path_of_task(&path, source, (struct task){pid, 0}, "/task");
	return cl_exited_if_gone(source, cl_list_ids(source, &path, visit, state));
}
