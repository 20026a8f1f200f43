#include "pidfile.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "number.h"

/* Only the first line counts: PostgreSQL and others keep more below it. */
static struct pidfile parse(const char *content, size_t size)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	int64_t pid;

	if (memchr(content, '\0', size))
		return (struct pidfile){.problem = "it holds NUL bytes: UTF-16, or not text"};
	if (strncmp(content, byte_order_mark, strlen(byte_order_mark)) == 0)
		content += strlen(byte_order_mark);
	content += strspn(content, " \t\r\n");
	if (!*content)
		return (struct pidfile){.problem = "it is empty", .unwritten = true};

	size_t length = strcspn(content, "\r\n");

	while (content[length - 1] == ' ' || content[length - 1] == '\t')
		length--;
	if (!number_parse(content, length, INT32_MAX, &pid))
		return (struct pidfile){.problem = "its first line is not a PID"};
	return (struct pidfile){.pid = (int32_t)pid};
}

struct pidfile pidfile_read(const char *path)
{
	char content[4096];
	/* O_NONBLOCK, because opening a FIFO would wait for a writer. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

	if (fd < 0)
		return (struct pidfile){.problem = strerror(errno), .unwritten = errno == ENOENT};

	ssize_t size = read(fd, content, sizeof(content) - 1);
	int error = errno;

	close(fd);
	if (size < 0)
		return (struct pidfile){.problem = strerror(error)};
	content[size] = '\0';
	return parse(content, (size_t)size);
}
