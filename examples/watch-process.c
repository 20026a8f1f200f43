/* Follows another process for ten seconds, across its restores: watch-process PID */
#include <cpuload.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	char *end = NULL;
	long pid = argc == 2 ? strtol(argv[1], &end, 10) : 0;
	if (pid < 1 || pid > INT32_MAX || *end) {
		fputs("usage: watch-process PID\n", stderr);
		return 2;
	}

	struct cpuload_config config = {
		.size = sizeof(config),
		.flags = CPULOAD_FOLLOW,
		.pid = (int32_t)pid,
	};
	struct cpuload_sampler *sampler;
	int32_t status = cpuload_sampler_new(&config, &sampler);
	if (status != CPULOAD_OK) {
		fprintf(stderr, "watch-process: %s\n", cpuload_status_text(status));
		return 1;
	}

	struct cpuload_reading reading = {.size = sizeof(reading)};
	for (int i = 0; i < 10; i++) {
		if (cpuload_sample(sampler, &reading) == CPULOAD_OK)
			printf("%.3f of %g cores, %.2f s in all\n", reading.cores, reading.capacity,
			       reading.cpu_seconds);
		else
			printf("no figure: %s\n", cpuload_status_text(reading.status));
		fflush(stdout);
		sleep(1);
	}
	cpuload_sampler_free(sampler);
	return 0;
}
