#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "message.h"
#include "signals.h"

__attribute__((noreturn)) static void refuse(const struct output *output)
{
	fail(EXIT_FAILURE, "cannot write to %s: %s", output->name, strerror(errno));
}

static void adopt(struct output *output, int fd, const char *name)
{
	struct stat file;

	*output = (struct output){.fd = fd, .name = name};
	if (fd < 0 || fstat(fd, &file) < 0)
		refuse(output);
	output->is_pipe = S_ISFIFO(file.st_mode);
}

void output_use_stream(struct output *output, int fd)
{
	adopt(output, fd, fd == STDOUT_FILENO ? "standard output" : "standard error");
}

/* Beside the file, for rename(), under a name that node_exporter does not read. */
static int create_draft(const struct output *output, struct text *path)
{
	const char *slash = strrchr(output->path, '/');

	text_add_bytes(path, output->path, slash ? (size_t)(slash + 1 - output->path) : 0);
	text_add(path, ".cpuload-XXXXXX");
	return mkostemp(path->bytes, O_CLOEXEC);
}

static void check_folder(const struct output *output)
{
	struct text draft = {0};
	int fd = create_draft(output, &draft);

	if (fd < 0)
		fail(EXIT_FAILURE, "cannot create a file in the folder of %s: %s", output->name,
		     strerror(errno));
	close(fd);
	unlink(text_string(&draft));
	text_free(&draft);
}

static bool is_file_of(int fd, const struct stat *file)
{
	struct stat stream;

	return fstat(fd, &stream) == 0 && stream.st_dev == file->st_dev &&
	       stream.st_ino == file->st_ino;
}

static mode_t new_file_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

/* A link that leads nowhere yet is given its file, as a shell would give it. */
static bool follow_link(const char *path, struct stat *file)
{
	if (stat(path, file) == 0)
		return true;
	if (errno != ENOENT)
		return false;

	int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);

	return fd >= 0 && close(fd) == 0 && stat(path, file) == 0;
}

void output_use_file(struct output *output, const char *path, bool always_replace)
{
	struct stat file;
	bool exists = lstat(path, &file) == 0;

	*output = (struct output){.fd = -1, .name = path, .always_replace = always_replace};
	if (exists ? !follow_link(path, &file) : errno != ENOENT)
		refuse(output);
	/* /dev/stdout may lead to a log that others are writing too. */
	for (int fd = STDOUT_FILENO; exists && fd <= STDERR_FILENO; fd++) {
		if (is_file_of(fd, &file)) {
			adopt(output, fd, path);
			return;
		}
	}
	if (exists && !S_ISREG(file.st_mode)) {
		adopt(output, open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY), path);
		return;
	}
	/* What is replaced is the file, not a link to it. */
	output->path = exists ? realpath(path, NULL) : strdup(path);
	if (!output->path || (exists && access(path, W_OK) < 0))
		refuse(output);
	output->mode = exists ? file.st_mode & 0777 : new_file_mode();
	output->owner = exists ? file.st_uid : (uid_t)-1;
	output->group = exists ? file.st_gid : (gid_t)-1;
	check_folder(output);
}

/* These return 0 or an errno. */

static int write_all(int fd, const struct text *text)
{
	for (size_t done = 0; done < text->length;) {
		ssize_t written = write(fd, text->bytes + done, text->length - done);

		if (written >= 0)
			done += (size_t)written;
		else if (errno == EAGAIN)
			poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
		else if (errno != EINTR)
			return errno;
		if (done < text->length && signals_stop_requested())
			return EINTR;
	}
	return 0;
}

static int fill_draft(const struct output *output, int fd, const struct text *text)
{
	/* Only root may give a file away; for others it becomes their own. */
	if (fchown(fd, output->owner, output->group) < 0 && errno != EPERM && errno != EINVAL)
		return errno;
	if (fchmod(fd, output->mode) < 0 && errno != EPERM)
		return errno;
	return write_all(fd, text);
}

static int replace(struct output *output, const struct text *text)
{
	struct text draft = {0};
	int fd = create_draft(output, &draft);
	int error = fd < 0 ? errno : fill_draft(output, fd, text);

	if (!error && rename(text_string(&draft), output->path) < 0)
		error = errno;
	if (error && fd >= 0)
		unlink(text_string(&draft));
	if (!error && !output->always_replace)
		output->fd = fd;
	else if (fd >= 0)
		close(fd);
	text_free(&draft);
	return error;
}

static int append(const struct output *output, const struct text *text)
{
	int error = write_all(output->fd, text);

	if (error && output->path && ftruncate(output->fd, output->whole_length) < 0)
		return errno;
	return error;
}

void output_write(struct output *output, const struct text *text)
{
	if (output->state != OUTPUT_OPEN)
		return;

	int error = output->fd < 0 ? replace(output, text) : append(output, text);

	if (!error) {
		output->whole_length += (off_t)text->length;
	} else if (error == EPIPE || error == EINTR) {
		output->state = OUTPUT_ABANDONED;
	} else {
		output->state = OUTPUT_FAILED;
		complain("cannot write to %s: %s", output->name, strerror(error));
	}
}

void output_close(struct output *output)
{
	/* A network file system may report a full disk only now. */
	if (output->fd > STDERR_FILENO && close(output->fd) < 0 && output->state == OUTPUT_OPEN) {
		output->state = OUTPUT_FAILED;
		complain("cannot write to %s: %s", output->name, strerror(errno));
	}
	free(output->path);
}
