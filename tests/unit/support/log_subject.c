/* Has good windows and a discontinuity, for the test of CPULOAD_LOG. */
#include <cpuload.h>
#include <unistd.h>

int main(void)
{
	struct cpuload_config config = {.size = sizeof(config)};
	struct cpuload_reading reading = {.size = sizeof(reading)};
	struct cpuload_sampler *sampler;

	cpuload_sampler_new(&config, &sampler);
	for (int i = 0; i < 3; i++) {
		cpuload_sample(sampler, &reading);
		usleep(21000);
	}
	cpuload_after_restore();
	cpuload_sample(sampler, &reading);
	cpuload_sampler_free(sampler);
	return reading.status != CPULOAD_RESTORED;
}
