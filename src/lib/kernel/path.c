#include "path.h"

#include <errno.h>
#include <string.h>

HOT void cl_path_add_bytes(struct path *path, const char *bytes, size_t length)
{
	if (length >= MAX_PATH_BYTES - path->length) {
		path->length = MAX_PATH_BYTES;
		return;
	}
	memcpy(path->text + path->length, bytes, length);
	path->length += length;
	path->text[path->length] = '\0';
}

HOT void cl_path_add(struct path *path, const char *text)
{
	cl_path_add_bytes(path, text, strlen(text));
}

HOT void cl_path_start(struct path *path, const struct source *source, const char *text)
{
	path->length = 0;
	path->text[0] = '\0';
	if (source->root)
		cl_path_add(path, source->root);
	cl_path_add(path, text);
}

/* snprintf() from a cold cache costs as much as the system call that the path is for. */
static char *prepend_id(char *end, int32_t id)
{
	for (uint32_t rest = (uint32_t)id; rest; rest /= 10)
		*--end = (char)('0' + rest % 10);
	return end;
}

#define PREPEND(end, literal)                                                                      \
	((char *)memcpy((end) - (sizeof(literal) - 1), literal, sizeof(literal) - 1))

HOT const char *cl_task_folder(struct task_folder *folder, struct task task)
{
	char *start = folder->bytes + sizeof(folder->bytes) - 1;

	*start = '\0';
	if (task.thread)
		start = PREPEND(prepend_id(start, task.thread), "/task/");
	start = task.pid ? prepend_id(start, task.pid) : PREPEND(start, "self");
	return PREPEND(start, "/proc/");
}

void cl_path_of_task(struct path *path, const struct source *source, struct task task,
		     const char *name)
{
	struct task_folder folder;

	cl_path_start(path, source, cl_task_folder(&folder, task));
	cl_path_add(path, name);
}

int cl_fail(const struct source *source, const char *path, int status)
{
	source->failure->error_number = 0;
	cl_text_set(&source->failure->path, path, strlen(path));
	return status;
}

int cl_fail_with_errno(const struct source *source, const char *path, int error_number)
{
	int status = CPULOAD_READ_FAILED;

	if (error_number == EACCES || error_number == EPERM)
		status = CPULOAD_DENIED;
	else if (error_number == ENOMEM)
		status = CPULOAD_NO_MEMORY;
	else if (error_number == ENAMETOOLONG)
		status = CPULOAD_TOO_LARGE;
	cl_fail(source, path, status);
	source->failure->error_number = error_number;
	return status;
}

int cl_fail_below_root(const struct source *source, const char *name, int status, int error_number)
{
	struct path path;

	cl_path_start(&path, source, name);
	return error_number ? cl_fail_with_errno(source, path.text, error_number)
			    : cl_fail(source, path.text, status);
}

int cl_fail_at_process(const struct source *source, int32_t pid, int status, int error_number)
{
	struct task_folder folder;

	return cl_fail_below_root(source, cl_task_folder(&folder, (struct task){pid, 0}), status,
				  error_number);
}

HOT void cl_forget_failure(const struct source *source)
{
	source->failure->error_number = 0;
	source->failure->path.count = 0;
}

static bool failed_with(const struct source *source, int status, int error_number)
{
	return status == CPULOAD_READ_FAILED && source->failure->error_number == error_number;
}

bool cl_is_absent(const struct source *source, int status)
{
	int error_number = source->failure->error_number;

	return (status == CPULOAD_READ_FAILED || status == CPULOAD_EXITED) &&
	       (error_number == ENOENT || error_number == ENOTDIR);
}

bool cl_is_transient(const struct source *source, int status)
{
	static const int transient[] = {EMFILE, ENFILE, ESRCH, ENODEV, EIO, EAGAIN, EINTR};

	for (size_t i = 0; i < sizeof(transient) / sizeof(*transient); i++)
		if (failed_with(source, status, transient[i]))
			return true;
	return status == CPULOAD_NO_MEMORY;
}

int cl_optional(const struct source *source, int status)
{
	if (!status || cl_is_transient(source, status))
		return status;
	cl_forget_failure(source);
	return CPULOAD_OK;
}

int cl_exited_if_gone(const struct source *source, int status)
{
	/* A file that is already open gives ESRCH in /proc and ENODEV in a cgroup. */
	bool gone = cl_is_absent(source, status) || failed_with(source, status, ESRCH) ||
		    failed_with(source, status, ENODEV);

	return gone ? CPULOAD_EXITED : status;
}
