/* The public API over a whole recording, whose first byte picks the target. */
#include "support/fuzz.h"

#include "../unit/support/promises.h"

enum { VERSIONS = 3, EVERY_FLAG_BUT_CORES_ONLY = 47 };

static void check(int32_t status, const struct cpuload_reading *reading)
{
	const char *broken = broken_promise(reading);

	if (broken)
		fprintf(stderr, "%s\n", broken);
	REQUIRE(!broken && status == reading->status && open_files() == 0);
}

static void check_rows(struct cpuload_sampler *sampler)
{
	struct cpuload_reading row = {.size = sizeof(row)};
	int32_t previous_id = -1;

	for (uint32_t i = 0; i < cpuload_row_count(sampler) && i < 8; i++) {
		check(cpuload_row(sampler, i, &row), &row);
		REQUIRE(row.id > previous_id);
		previous_id = row.id;
		check(cpuload_row_inspect(sampler, i, CPULOAD_WITH_METRICS, &row), &row);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct cpuload_config config = {.size = sizeof(config),
					.flags = EVERY_FLAG_BUT_CORES_ONLY,
					.pid = 100,
					.root = "/root"};
	struct cpuload_reading earlier = {0};
	struct cpuload_reading reading = {.size = sizeof(reading)};
	struct cpuload_sampler *sampler;

	if (size == 0)
		return 0;
	config.target = (data[0] & 15) % (CPULOAD_TARGET_PROCESSES + 1);
	load_input(data, size);
	REQUIRE(cpuload_sampler_new(&config, &sampler) == CPULOAD_OK);
	for (int version = 0; version < VERSIONS; version++) {
		serve_version(version);
		check(cpuload_sample(sampler, &reading), &reading);
		REQUIRE(version == 0 || !total_fell(&earlier, &reading));
		check_rows(sampler);
		earlier = reading;
	}
	cpuload_sampler_free(sampler);
	return 0;
}
