/*
 * The system calls that watching one process needs, once a second, and nothing else.
 *
 * Usage: cli-floor COUNT [PID [FILE]...]
 */
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { ROW_BYTES = 73 };

static char buffer[4096];

static void check(long result)
{
	if (result < 0) {
		perror("cli-floor");
		exit(EXIT_FAILURE);
	}
}

static void read_limits(pid_t pid, char **files)
{
	cpu_set_t mask;

	check(sched_getaffinity(pid, sizeof(mask), &mask));
	for (; *files; files++) {
		int fd = open(*files, O_RDONLY);

		check(fd);
		check(read(fd, buffer, sizeof(buffer)));
		close(fd);
	}
}

int main(int argc, char **argv)
{
	long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
	pid_t pid = argc > 2 ? (pid_t)strtol(argv[2], NULL, 10) : 0;
	clockid_t clock;
	char entry[32];

	check(-clock_getcpuclockid(pid, &clock));
	snprintf(entry, sizeof(entry), "/proc/%d", pid);
	for (long interval = 0; interval <= count; interval++) {
		struct timespec used;
		struct stat identity;

		if (interval)
			sleep(1);
		if (pid) {
			check(clock_gettime(clock, &used));
			check(stat(entry, &identity));
			check(stat("/proc/self", &identity));
		}
		if (argc > 3)
			read_limits(pid, argv + 3);
		if (interval)
			check(write(STDOUT_FILENO, buffer, ROW_BYTES));
	}
	return EXIT_SUCCESS;
}
