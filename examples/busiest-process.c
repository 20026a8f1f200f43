/* Names the process that used the most CPU time in a quarter of a second. */
#include <cpuload.h>
#include <stdio.h>
#include <unistd.h>

static void print_busiest(struct cpuload_sampler *sampler)
{
	struct cpuload_reading row = {.size = sizeof(row)}, busiest = {.cores = -1};
	for (uint32_t i = 0; i < cpuload_row_count(sampler); i++)
		if (cpuload_row(sampler, i, &row) == CPULOAD_OK && row.cores > busiest.cores)
			busiest = row;

	char name[64];
	cpuload_name(sampler, busiest.id, name, sizeof(name));
	printf("%d (%s) used %.3f cores\n", busiest.id, name, busiest.cores);
}

int main(void)
{
	struct cpuload_config config = {
		.size = sizeof(config),
		.target = CPULOAD_TARGET_PROCESSES,
		.flags = CPULOAD_CORES_ONLY,
	};
	struct cpuload_reading round = {.size = sizeof(round)};
	struct cpuload_sampler *sampler;

	int32_t status = cpuload_sampler_new(&config, &sampler);
	if (status == CPULOAD_OK) {
		cpuload_sampler_reset(sampler);
		usleep(250000);
		status = cpuload_sample(sampler, &round);
	}

	if (status == CPULOAD_OK)
		print_busiest(sampler);
	else
		fprintf(stderr, "busiest-process: %s\n", cpuload_status_text(status));
	cpuload_sampler_free(sampler);
	return status != CPULOAD_OK;
}
