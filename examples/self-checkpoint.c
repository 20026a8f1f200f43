/*
 * A program that checkpoints itself through libcriu, and whose CPU figures stay right.
 *
 *   cc self-checkpoint.c -o self-checkpoint -pthread $(pkg-config --cflags --libs cpuload criu)
 *   mkdir image && sudo ./self-checkpoint image [PATH-OF-CRIU]
 *
 * Enter prints the load and the CPU seconds. "checkpoint" dumps the program, which ends it, and
 * `sudo criu restore --shell-job --manage-cgroups=ignore -D image` brings it back.
 */
#include <cpuload.h>
#include <criu.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void *keep_partly_busy(void *unused)
{
	for (;;) {
		for (volatile int i = 0; i < 1000000; i++) {
		}
		usleep(2000);
	}
	return unused;
}

static void checkpoint(const char *folder, const char *criu)
{
	int images = open(folder, O_DIRECTORY | O_CLOEXEC);
	int result;

	if (images < 0) {
		perror(folder);
		return;
	}
	criu_init_opts();
	criu_set_service_binary(criu);
	criu_set_images_dir_fd(images);
	criu_set_log_file("dump.log");
	criu_set_shell_job(isatty(STDIN_FILENO));
	criu_set_manage_cgroups_mode(CRIU_CG_MODE_IGNORE);

	/* Without the hooks, the next call would give -1 and the total would lack the last work. */
	cpuload_before_checkpoint();
	result = criu_dump();
	cpuload_after_restore();

	close(images);
	puts(result == 1 ? "restored" : "the dump failed: see dump.log");
}

int main(int argc, char **argv)
{
	pthread_t worker;
	char line[64];

	if (argc < 2) {
		fprintf(stderr, "usage: %s IMAGE-FOLDER [PATH-OF-CRIU]\n", argv[0]);
		return 2;
	}
	setvbuf(stdout, NULL, _IOLBF, 0);
	if (pthread_create(&worker, NULL, keep_partly_busy, NULL) != 0)
		return 1;
	while (fgets(line, sizeof(line), stdin)) {
		if (strcmp(line, "checkpoint\n") == 0) {
			checkpoint(argv[1], argc > 2 ? argv[2] : "criu");
		} else {
			double load = cpuload_process();

			printf("load %f, %f CPU seconds\n", load, cpuload_process_time_ns() / 1e9);
		}
	}
	return 0;
}
