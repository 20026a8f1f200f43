#include "readings.h"

static struct cpuload_sampler *samplers[64];
static int sampler_count;

struct cpuload_sampler *open_sampler(struct cpuload_config config)
{
	ck_assert_int_lt(sampler_count, LENGTH(samplers));
	config.size = sizeof(config);
	assert_status(cpuload_sampler_new(&config, &samplers[sampler_count]), CPULOAD_OK);
	return samplers[sampler_count++];
}

struct cpuload_sampler *take_baseline(struct cpuload_sampler *sampler)
{
	assert_unavailable(sample(sampler), CPULOAD_NOT_YET);
	return sampler;
}

void free_samplers(void)
{
	while (sampler_count > 0)
		cpuload_sampler_free(samplers[--sampler_count]);
}

/* Check records each assertion that passes in a file, which is too slow for the stress tests. */
static struct cpuload_reading checked(int32_t status, const struct cpuload_reading *reading)
{
	const char *broken = broken_promise(reading);

	if (status != reading->status)
		ck_abort_msg("returned %d with status %d", status, reading->status);
	if (broken)
		ck_abort_msg("%s (status %s)", broken, cpuload_status_name(status));
	return *reading;
}

struct cpuload_reading sample(struct cpuload_sampler *sampler)
{
	struct cpuload_reading reading = {.size = sizeof(reading)};

	return checked(cpuload_sample(sampler, &reading), &reading);
}

struct cpuload_reading row_at(struct cpuload_sampler *sampler, uint32_t index)
{
	struct cpuload_reading reading = {.size = sizeof(reading)};

	return checked(cpuload_row(sampler, index, &reading), &reading);
}

int row_index(struct cpuload_sampler *sampler, int32_t id)
{
	for (uint32_t i = 0; i < cpuload_row_count(sampler); i++)
		if (row_at(sampler, i).id == id)
			return (int)i;
	return -1;
}

static uint32_t present_row_index(struct cpuload_sampler *sampler, int32_t id)
{
	int index = row_index(sampler, id);

	if (index < 0)
		ck_abort_msg("none of the %u rows has id %d", cpuload_row_count(sampler), id);
	return (uint32_t)index;
}

struct cpuload_reading row_of(struct cpuload_sampler *sampler, int32_t id)
{
	return row_at(sampler, present_row_index(sampler, id));
}

struct cpuload_reading inspect_row_of(struct cpuload_sampler *sampler, int32_t id, uint32_t flags)
{
	struct cpuload_reading reading = {.size = sizeof(reading)};
	uint32_t index = present_row_index(sampler, id);

	return checked(cpuload_row_inspect(sampler, index, flags, &reading), &reading);
}
