#include "recording.h"

#include "tasks.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char root[PATH_MAX];
static int online_cpus;
static int boots;
static long long uptime_ticks;

const char *recording_root(void)
{
	return root;
}

int recorded_cpus(void)
{
	return online_cpus;
}

const char *rooted(const char *path)
{
	static char result[2 * PATH_MAX];

	snprintf(result, sizeof(result), "%s/%s", root, path);
	return result;
}

static void make_parents(const char *path)
{
	char *copy = strdup(path);

	for (char *slash = strchr(copy + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(copy, 0755);
		*slash = '/';
	}
	free(copy);
}

/* Truncating to nothing first would make ext4 write each version to the disk. */
FILE *begin_file(const char *path)
{
	const char *full = rooted(path);
	FILE *file = fopen(full, "r+e");

	if (!file) {
		make_parents(full);
		file = fopen(full, "we");
	}
	if (!file)
		ck_abort_msg("%s: %s", full, strerror(errno));
	return file;
}

void end_file(FILE *file)
{
	if (fflush(file) != 0 || ftruncate(fileno(file), ftell(file)) != 0 || fclose(file) != 0)
		ck_abort_msg("writing a recording: %s", strerror(errno));
}

__attribute__((format(printf, 2, 0))) static void put_list(const char *path, const char *format,
							   va_list arguments)
{
	FILE *file = begin_file(path);

	vfprintf(file, format, arguments);
	end_file(file);
}

void put(const char *path, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	put_list(path, format, arguments);
	va_end(arguments);
}

void put_in(const char *folder, const char *name, const char *format, ...)
{
	char path[PATH_MAX];
	va_list arguments;

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	va_start(arguments, format);
	put_list(path, format, arguments);
	va_end(arguments);
}

void put_link(const char *path, const char *target)
{
	drop(path);
	make_parents(rooted(path));
	ck_assert_int_eq(symlink(target, rooted(path)), 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status, (void)type, (void)walk;
	return remove(path);
}

void remove_tree(const char *absolute_path)
{
	nftw(absolute_path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

void drop(const char *path)
{
	remove_tree(rooted(path));
}

static size_t original_length;

static int copy_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	char content[8192] = "";

	(void)status, (void)walk;
	if (type == FTW_D)
		return mkdir(rooted(path + original_length), 0755) != 0 && errno != EEXIST;
	if (type == FTW_SL)
		return readlink(path, content, sizeof(content) - 1) < 0 ||
		       symlink(content, rooted(path + original_length)) != 0;

	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = read(descriptor, content, sizeof(content) - 1);

	close(descriptor);
	put(path + original_length, "%s", content);
	return length < 0;
}

void replace_with_copy(void)
{
	char original[PATH_MAX + 8];

	original_length = (size_t)snprintf(original, sizeof(original), "%s.old", root);
	ck_assert_int_eq(rename(root, original), 0);
	ck_assert_int_eq(nftw(original, copy_entry, 16, FTW_PHYS), 0);
	remove_tree(original);
}

void put_system_ticks(unsigned long long user, unsigned long long idle)
{
	FILE *file = begin_file("proc/stat");

	fprintf(file, "cpu  %llu 0 0 %llu 0 0 0 0 0 0\n", user * online_cpus, idle * online_cpus);
	for (int cpu = 0; cpu < online_cpus; cpu++)
		fprintf(file, "cpu%d %llu 0 0 %llu 0 0 0 0 0 0\n", cpu, user, idle);
	fputs("intr 7 1 6\nctxt 900\nbtime 1700000000\nprocesses 40\nprocs_running 1\n", file);
	end_file(file);
}

void set_online_cpus(int cpus)
{
	online_cpus = cpus;
	if (cpus == 1)
		put("sys/devices/system/cpu/online", "0\n");
	else
		put("sys/devices/system/cpu/online", "0-%d\n", cpus - 1);
	put_system_ticks(1000, 8000);
}

void reboot_machine(void)
{
	put("proc/sys/kernel/random/boot_id", "%08x-1111-4222-8333-444455556666\n", ++boots);
}

void pass(double seconds)
{
	uptime_ticks += (long long)(seconds * 100 + (seconds < 0 ? -0.5 : 0.5));
	put("proc/uptime", "%lld.%02lld 500.00\n", uptime_ticks / 100, uptime_ticks % 100);
	put_tasks();
}

void record_machine(int cpus)
{
	snprintf(root, sizeof(root), "%s/%d", suite_folder(), getpid());
	remove_tree(root);
	forget_tasks();
	uptime_ticks = 0;
	reboot_machine();
	set_online_cpus(cpus);
	put("proc/1/mountinfo", "20 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n");
	pass(1000);
}
