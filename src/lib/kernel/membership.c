#include "membership.h"

#include "file.h"
#include "scan.h"
#include "task.h"

struct parser {
	struct membership *membership;
	bool has_v1_group; /* other than the root, in any hierarchy */
};

unsigned cl_controllers_in(const char *list, size_t length)
{
	static const char *const names[] = {
		[V1_CPU] = "cpu", [V1_CPUACCT] = "cpuacct", [V1_CPUSET] = "cpuset"};
	unsigned bits = 0;

	for (unsigned controller = 0; controller < V2; controller++)
		if (list_has(list, length, names[controller]))
			bits |= 1U << controller;
	return bits;
}

/* ID:CONTROLLERS:PATH, where the path may hold more colons. */
static int visit_line(void *state, const struct line *line)
{
	struct parser *parser = state;
	const char *controllers = line->text;
	uint64_t id;

	if (is_at_end(controllers))
		return VISIT_MORE;
	if (!scan_digits(&controllers, &id) || !scan_literal(&controllers, ":"))
		return CPULOAD_MALFORMED;

	const char *path = strchr(controllers, ':');
	if (!path || *++path != '/')
		return CPULOAD_MALFORMED;

	size_t list_length = (size_t)(path - 1 - controllers);
	size_t length = strlen(path);
	unsigned bits = list_length ? cl_controllers_in(controllers, list_length) : 1U << V2;
	if (bits && (line->cut || length >= MAX_PATH_BYTES))
		return CPULOAD_TOO_LARGE;

	parser->has_v1_group |= list_length && length > 1;
	for (unsigned hierarchy = 0; hierarchy < HIERARCHY_COUNT; hierarchy++)
		if (bits & 1U << hierarchy &&
		    !cl_text_set(&parser->membership->paths[hierarchy], path, length))
			return CPULOAD_NO_MEMORY;
	return VISIT_MORE;
}

static int read_file(const struct source *source, struct task task, struct parser *parser)
{
	struct path path;

	cl_membership_clear(parser->membership);
	cl_path_of_task(&path, source, task, "/cgroup");

	int status = cl_read_lines(source, &path, visit_line, parser);
	if (status)
		cl_membership_clear(parser->membership);
	return status;
}

static int pick_other_thread(void *state, int32_t id, uint64_t inode)
{
	struct task *task = state;

	(void)inode;
	if (id == task->pid)
		return VISIT_MORE;
	task->thread = id;
	return VISIT_DONE;
}

/* Sets task->thread if the main thread has ended and another lives. */
static int find_surviving_thread(const struct source *source, struct task *task)
{
	struct task_stat stat;
	int status = cl_read_task_stat(source, *task, &stat);
	if (status || !thread_has_ended(&stat))
		return status;

	struct task survivor = {stat.pid, 0};
	status = cl_list_threads(source, task->pid, pick_other_thread, &survivor);
	task->thread = survivor.thread;
	return status;
}

int cl_read_membership(const struct source *source, struct task task, struct membership *membership)
{
	struct parser parser = {.membership = membership};
	int status = read_file(source, task, &parser);

	/* cgroup v1 shows "/" for a main thread that has ended, wherever the rest run. */
	membership->is_of_live_task = !status && parser.has_v1_group;
	if (status || task.thread || parser.has_v1_group || !membership->paths[V1_CPU].count)
		return status;
	status = cl_optional(source, find_surviving_thread(source, &task));
	return status || !task.thread ? status : read_file(source, task, &parser);
}

void cl_membership_clear(struct membership *membership)
{
	for (size_t i = 0; i < HIERARCHY_COUNT; i++)
		membership->paths[i].count = 0;
	membership->is_of_live_task = false;
}

void cl_membership_free(struct membership *membership)
{
	for (size_t i = 0; i < HIERARCHY_COUNT; i++)
		cl_array_free(&membership->paths[i]);
}
