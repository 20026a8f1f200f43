#include "file.h"

#include "cancellation.h"
#include "scan.h"
#include "sys.h"

#include <errno.h>
#include <fcntl.h>

/* From <linux/magic.h>, which a musl toolchain may lack. */
enum { PROC_MAGIC = 0x9fa0, CGROUP_V1_MAGIC = 0x27e0eb, CGROUP_V2_MAGIC = 0x63677270 };

/* musl has no TEMP_FAILURE_RETRY. */
#define UNINTERRUPTED(call)                                                                        \
	({                                                                                         \
		__typeof__(call) result;                                                           \
		do                                                                                 \
			result = (call);                                                           \
		while (result < 0 && errno == EINTR);                                              \
		result;                                                                            \
	})

struct kernel_dirent {
	uint64_t inode;
	int64_t next_offset;
	uint16_t size;
	uint8_t type;
	char name[];
};

static int check_length(const struct source *source, const struct path *path)
{
	return path->length < MAX_PATH_BYTES ? CPULOAD_OK
					     : cl_fail_with_errno(source, path->text, ENAMETOOLONG);
}

struct open_file {
	int descriptor;
	int cancellation;
};

static HOT int open_path(const struct source *source, const struct path *path, int flags,
			 struct open_file *file)
{
	int status = check_length(source, path);
	if (status)
		return status;

	/* O_NONBLOCK: a pipe in a recording must not hang the caller. */
	flags |= O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
	file->cancellation = hold_cancellation();
	file->descriptor = UNINTERRUPTED(cl_sys_openat(AT_FDCWD, path->text, flags));
	if (file->descriptor >= 0)
		return CPULOAD_OK;

	status = cl_fail_with_errno(source, path->text, errno);
	release_cancellation(file->cancellation);
	return status;
}

static void close_file(const struct open_file *file)
{
	cl_sys_close(file->descriptor);
	release_cancellation(file->cancellation);
}

struct line_buffer {
	size_t filled;
	bool skipping; /* the rest of a line that was cut */
	char bytes[MAX_LINE_BYTES + 1];
};

static int visit_line(const struct read_request *request, char *text, size_t length, bool cut)
{
	text[length] = '\0';
	return request->visit(request->state, &(struct line){text, length, cut});
}

/* Leaves the unfinished last line at the start of the buffer. */
static int visit_whole_lines(const struct read_request *request, struct line_buffer *buffer)
{
	char *next = buffer->bytes;
	char *end = next + buffer->filled;

	for (char *newline; (newline = memchr(next, '\n', (size_t)(end - next)));
	     next = newline + 1) {
		int status = buffer->skipping
				     ? VISIT_MORE
				     : visit_line(request, next, (size_t)(newline - next), false);
		if (status)
			return status;
		buffer->skipping = false;
	}

	buffer->filled = buffer->skipping ? 0 : (size_t)(end - next);
	if (buffer->filled == MAX_LINE_BYTES) {
		buffer->filled = 0;
		buffer->skipping = true;
		return visit_line(request, next, MAX_LINE_BYTES, true);
	}
	memmove(buffer->bytes, next, buffer->filled);
	return VISIT_MORE;
}

static int visit_end(const struct source *source, const struct read_request *request,
		     struct line_buffer *buffer)
{
	int status = VISIT_MORE;

	/* The kernel ends every line, so this one was cut short. An editor may not. */
	if (buffer->filled)
		status = source->root ? visit_line(request, buffer->bytes, buffer->filled, false)
				      : CPULOAD_MALFORMED;
	if (status)
		return status;
	return request->must_finish ? CPULOAD_MALFORMED : VISIT_DONE;
}

static int read_open_file(const struct source *source, const struct path *path, int descriptor,
			  const struct read_request *request)
{
	struct line_buffer buffer;
	int status = VISIT_MORE;

	buffer.filled = 0;
	buffer.skipping = false;
	for (size_t total = 0; !status;) {
		ssize_t size = UNINTERRUPTED(cl_sys_read(descriptor, buffer.bytes + buffer.filled,
							 MAX_LINE_BYTES - buffer.filled));
		if (size < 0)
			return cl_fail_with_errno(source, path->text, errno);

		buffer.filled += (size_t)size;
		total += (size_t)size;
		if (total > MAX_FILE_BYTES)
			status = CPULOAD_TOO_LARGE;
		else if (size)
			status = visit_whole_lines(request, &buffer);
		else
			status = visit_end(source, request, &buffer);
	}
	return status == VISIT_DONE ? CPULOAD_OK : cl_fail(source, path->text, status);
}

HOT int cl_read_file(const struct source *source, const struct path *path,
		     const struct read_request *request)
{
	struct open_file file = {0};
	int status = open_path(source, path, 0, &file);
	if (status)
		return status;

	status = read_open_file(source, path, file.descriptor, request);
	if (!status && request->identity) {
		struct stat about;

		if (UNINTERRUPTED(cl_sys_fstat(file.descriptor, &about)))
			status = cl_fail_with_errno(source, path->text, errno);
		else
			*request->identity =
				hash_number(hash_number(HASH_START, about.st_dev), about.st_ino);
	}
	close_file(&file);
	return status;
}

HOT int cl_read_lines(const struct source *source, const struct path *path, line_visitor visit,
		      void *state)
{
	return cl_read_file(source, path, &(struct read_request){.visit = visit, .state = state});
}

int cl_find_line(const struct source *source, const struct path *path, line_visitor visit,
		 void *state)
{
	struct read_request request = {.visit = visit, .state = state, .must_finish = true};

	return cl_read_file(source, path, &request);
}

int cl_visit_number(void *state, const struct line *line)
{
	const char *cursor = line->text;

	if (line->cut)
		return CPULOAD_TOO_LARGE;
	return scan_number(&cursor, state) ? VISIT_DONE : CPULOAD_MALFORMED;
}

static int visit_entries(const char *entries, size_t size, id_visitor visit, void *state)
{
	int status = VISIT_MORE;

	for (size_t offset = 0; offset < size && !status;) {
		const struct kernel_dirent *entry = (const void *)(entries + offset);
		const char *cursor = entry->name;
		uint64_t id;

		if (scan_digits(&cursor, &id) && !*cursor && id <= INT32_MAX &&
		    (entry->name[0] != '0' || !entry->name[1]))
			status = visit(state, (int32_t)id, entry->inode);
		offset += entry->size;
	}
	return status;
}

int cl_list_ids(const struct source *source, const struct path *path, id_visitor visit, void *state)
{
	_Alignas(struct kernel_dirent) char entries[8192];
	struct open_file file = {0};
	int status = open_path(source, path, O_DIRECTORY, &file);
	if (status)
		return status;

	while (!status) {
		ssize_t size =
			UNINTERRUPTED(cl_sys_getdents(file.descriptor, entries, sizeof(entries)));

		if (size < 0)
			status = cl_fail_with_errno(source, path->text, errno);
		else
			status = size ? visit_entries(entries, (size_t)size, visit, state)
				      : VISIT_DONE;
	}
	close_file(&file);
	return status == VISIT_DONE ? CPULOAD_OK : status;
}

HOT bool cl_try_stat(const char *path, struct stat *about)
{
	return !UNINTERRUPTED(cl_sys_stat(path, about));
}

int cl_stat(const struct source *source, const struct path *path, struct stat *about)
{
	int status = check_length(source, path);

	if (!status && !cl_try_stat(path->text, about))
		status = cl_fail_with_errno(source, path->text, errno);
	return status;
}

int cl_is_kernel_file(const struct source *source, const struct path *path, bool *is_kernel)
{
	struct statfs about;
	int status = check_length(source, path);
	if (status)
		return status;

	if (UNINTERRUPTED(cl_sys_statfs(path->text, &about)))
		return cl_fail_with_errno(source, path->text, errno);
	*is_kernel = about.f_type == PROC_MAGIC || about.f_type == CGROUP_V1_MAGIC ||
		     about.f_type == CGROUP_V2_MAGIC;
	return CPULOAD_OK;
}
