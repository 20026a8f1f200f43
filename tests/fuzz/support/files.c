#include "fuzz.h"

#include "kernel/sys.h"

#include <errno.h>
#include <string.h>

enum { INPUT_SIZE = 48 * 1024, REPEATS = 4000, MAX_OPEN = 4, MAX_NAME = 40 };

struct file {
	const char *next; /* NULL while closed */
	const char *end;
};

static char input[INPUT_SIZE + 1];
static size_t input_size;
static struct file files[MAX_OPEN];
static int wanted_version;
static size_t read_size = SIZE_MAX;
static uint64_t notes;

void load_input(const uint8_t *data, size_t size)
{
	input_size = 0;
	for (size_t i = 0; i < size && input_size < INPUT_SIZE; i++) {
		if (data[i] == 1 && i > 0 && input_size + REPEATS < INPUT_SIZE) {
			memset(input + input_size, input[input_size - 1], REPEATS);
			input_size += REPEATS;
		} else {
			input[input_size++] = (char)data[i];
		}
	}
	input[input_size] = '\0';
	wanted_version = -1;
}

const char *input_text(void)
{
	return input;
}

void serve_version(int version)
{
	wanted_version = version;
}

int open_files(void)
{
	int count = 0;

	for (int i = 0; i < MAX_OPEN; i++)
		count += files[i].next != NULL;
	return count;
}

void note(uint64_t value)
{
	notes = notes * 1000003 + value;
}

void note_text(const char *text)
{
	for (; *text; text++)
		note((unsigned char)*text);
}

bool note_status(const struct source *source, int status)
{
	REQUIRE(status == CPULOAD_OK || status == CPULOAD_MALFORMED || status == CPULOAD_TOO_LARGE);
	REQUIRE(status == CPULOAD_OK || source->failure->path.count > 0);
	REQUIRE(open_files() == 0);
	cl_forget_failure(source);
	note((uint64_t)status);
	return status == CPULOAD_OK;
}

void compare_reads(void (*parse)(const struct source *source))
{
	struct failure failure = {0};
	struct source source = {input_size % 2 ? "/root" : NULL, &failure};
	uint64_t results[2];

	for (int i = 0; i < 2; i++) {
		read_size = i ? 1 + input_size / 16 : SIZE_MAX;
		notes = 0;
		parse(&source);
		results[i] = notes;
	}
	cl_array_free(&failure.path);
	REQUIRE(results[0] == results[1]);
}

static struct file find(const char *path)
{
	const char *end = input + input_size;
	struct file found = {wanted_version < 0 ? input : NULL, end};
	size_t path_length = strlen(path);
	int version = 0;

	for (const char *mark = memchr(input, '@', input_size);
	     mark && version <= wanted_version;) {
		const char *name = mark + 1;
		const char *newline = memchr(name, '\n', (size_t)(end - name));

		if (!newline)
			break;

		size_t length = (size_t)(newline - name);

		mark = memchr(newline, '@', (size_t)(end - newline));
		if (length <= path_length && !memcmp(path + path_length - length, name, length)) {
			found = (struct file){newline + 1, mark ? mark : end};
			version++;
		}
	}
	return found;
}

int cl_sys_openat(int directory, const char *path, int flags)
{
	int descriptor = open_files();

	(void)directory, (void)flags;
	REQUIRE(descriptor < MAX_OPEN && !files[descriptor].next);
	files[descriptor] = find(path);
	errno = ENOENT;
	return files[descriptor].next ? descriptor : -1;
}

ssize_t cl_sys_read(int descriptor, void *buffer, size_t size)
{
	struct file *file = &files[descriptor];
	size_t left = (size_t)(file->end - file->next);

	/* Asking for nothing would look like the end of the file. */
	REQUIRE(size > 0);
	size = size < read_size ? size : read_size;
	size = size < left ? size : left;
	memcpy(buffer, file->next, size);
	file->next += size;
	return (ssize_t)size;
}

ssize_t cl_sys_getdents(int descriptor, void *buffer, size_t size)
{
	struct file *file = &files[descriptor];
	struct {
		uint64_t inode;
		int64_t offset;
		uint16_t size;
		uint8_t type;
		char name[MAX_NAME + 1];
	} entry = {.inode = 1, .size = sizeof(entry)};

	if (file->next == file->end)
		return 0;
	for (int i = 0; i < MAX_NAME && file->next < file->end && *file->next++ != '\n'; i++)
		entry.name[i] = file->next[-1];
	REQUIRE(size >= sizeof(entry));
	memcpy(buffer, &entry, sizeof(entry));
	return sizeof(entry);
}

void cl_sys_close(int descriptor)
{
	REQUIRE(files[descriptor].next);
	files[descriptor].next = NULL;
}
