/* Says which quota limits this process, and how often it bit in a quarter of a second. */
#include <cpuload.h>
#include <stdio.h>
#include <unistd.h>

int main(void)
{
	struct cpuload_config config = {.size = sizeof(config), .flags = CPULOAD_WITH_THROTTLING};
	struct cpuload_reading reading = {.size = sizeof(reading)};
	struct cpuload_sampler *sampler;

	int32_t status = cpuload_sampler_new(&config, &sampler);
	if (status == CPULOAD_OK) {
		cpuload_sampler_reset(sampler);
		usleep(250000);
		status = cpuload_sample(sampler, &reading);
	}

	if (status != CPULOAD_OK)
		fprintf(stderr, "throttling: %s\n", cpuload_status_text(status));
	else if (reading.limit == CPULOAD_LIMIT_QUOTA)
		printf("%s allows %g cores; throttled in %.0f%% of its periods\n",
		       cpuload_limit_path(sampler), reading.quota, 100 * reading.throttled);
	else
		printf("%g cores, which no quota sets\n", reading.capacity);
	cpuload_sampler_free(sampler);
	return status != CPULOAD_OK;
}
