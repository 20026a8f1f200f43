/* Bad arguments, and structs of other sizes. */
#include "support/cgroups.h"

#include <stddef.h>
#include <string.h>

#define SIZE sizeof(struct cpuload_config)

static const struct cpuload_config bad_configs[] = {
	{.size = 0},
	{.size = 3},
	{.size = SIZE, .target = -1},
	{.size = SIZE, .target = TARGET_COUNT},
	{.size = SIZE, .flags = 1U << 31},
	{.size = SIZE, .pid = -1},
	{.size = SIZE, .target = CPULOAD_TARGET_CGROUP, .cgroup = "/a/../../../etc"},
};

TEST_EACH(bad_config_gives_no_sampler, bad_configs)
{
	struct cpuload_sampler *sampler = (struct cpuload_sampler *)&sampler;

	assert_status(cpuload_sampler_new(&bad_configs[_i], &sampler), CPULOAD_INVALID_ARGUMENT);
	ck_assert_ptr_null(sampler);
}

TEST(null_pointers_are_refused)
{
	struct cpuload_config config = {.size = SIZE};
	struct cpuload_reading reading = {.size = sizeof(reading)};
	struct cpuload_sampler *list = STARTED(.target = CPULOAD_TARGET_THREADS);
	struct cpuload_sampler *none;
	char name[64];
	const int32_t statuses[] = {
		cpuload_sampler_new(NULL, &none),
		cpuload_sampler_new(&config, NULL),
		cpuload_sampler_reset(NULL),
		cpuload_sample(NULL, &reading),
		cpuload_sample(list, NULL),
		cpuload_row(NULL, 0, &reading),
		cpuload_row(list, 0, NULL),
		cpuload_row_inspect(NULL, 0, 0, &reading),
		cpuload_row_inspect(list, 0, 0, NULL),
		cpuload_name(NULL, 0, name, sizeof(name)),
		cpuload_name(list, 0, NULL, sizeof(name)),
		cpuload_name(list, 0, name, 0),
		cpuload_name(list, -1, name, sizeof(name)),
	};

	for (int i = 0; i < LENGTH(statuses); i++)
		ck_assert_msg(statuses[i] == CPULOAD_INVALID_ARGUMENT, "call %d gave %d", i,
			      statuses[i]);
	cpuload_sampler_free(NULL);
	ck_assert_uint_eq(cpuload_row_count(NULL), 0);
	ck_assert_str_eq(cpuload_failed_path(NULL), "");
	ck_assert_str_eq(cpuload_limit_path(NULL), "");
	ck_assert_str_eq(cpuload_cgroup_path(NULL), "");
}

TEST(row_past_the_end_is_refused)
{
	struct cpuload_sampler *list = STARTED(.target = CPULOAD_TARGET_CPUS);

	assert_unavailable(row_at(list, cpuload_row_count(list)), CPULOAD_INVALID_ARGUMENT);
	assert_unavailable(row_at(list, UINT32_MAX), CPULOAD_INVALID_ARGUMENT);
	assert_unavailable(row_at(STARTED(.pid = 0), 0), CPULOAD_INVALID_ARGUMENT);
}

TEST(reading_without_a_size_is_refused_and_takes_no_baseline)
{
	struct cpuload_sampler *sampler = SAMPLER(.pid = 0);
	struct cpuload_reading reading = {.size = 0, .load = 7};

	assert_status(cpuload_sample(sampler, &reading), CPULOAD_INVALID_ARGUMENT);
	assert_near(reading.load, 7);
	take_baseline(sampler);
}

TEST(shorter_reading_is_filled_only_as_far_as_it_goes)
{
	struct cpuload_reading reading = {.size = offsetof(struct cpuload_reading, capacity),
					  .capacity = 7};

	assert_status(cpuload_sample(SAMPLER(.pid = 0), &reading), CPULOAD_NOT_YET);
	assert_unavailable(reading, CPULOAD_NOT_YET);
	ck_assert_uint_eq(reading.size, offsetof(struct cpuload_reading, capacity));
	assert_near(reading.capacity, 7);
}

TEST(longer_reading_has_its_size_lowered)
{
	struct {
		struct cpuload_reading known;
		int64_t future;
	} longer = {.known.size = sizeof(longer), .future = 7};

	assert_status(cpuload_sample(SAMPLER(.pid = 0), &longer.known), CPULOAD_NOT_YET);
	ck_assert_uint_eq(longer.known.size, sizeof(longer.known));
	ck_assert_int_eq(longer.future, 7);
}

TEST(short_name_buffer_is_not_overrun)
{
	char name[8] = "-------";

	cpuload_name(SAMPLER(.pid = 0), 0, name, 3);
	ck_assert_uint_lt(strlen(name), 3);
	ck_assert_str_eq(name + 3, "----");
}

TEST(config_strings_are_copied_and_a_root_may_end_in_a_slash)
{
	struct container box;
	char root[4096];
	char cgroup[] = "/pods/a";

	record_container(&box, 2);
	snprintf(root, sizeof(root), "%s/", recording_root());

	struct cpuload_sampler *sampler =
		SAMPLER(.target = CPULOAD_TARGET_CGROUP, .cgroup = cgroup, .root = root);

	root[1] = cgroup[1] = '?';
	assert_near(sample(sampler).cpu_seconds, 5);
}

TEST(figures_that_were_not_asked_for_are_minus_one)
{
	struct container box;

	record_container(&box, 2);
	box.leaf.quota_us = 50000;

	struct cpuload_sampler *sampler = RECORDED(.pid = 100);

	pass_in(&box, 1);

	struct cpuload_reading r = sample(sampler);

	assert_load(r, 0);
	ck_assert(r.user == -1 && r.system == -1 && r.iowait == -1 && r.steal == -1);
	ck_assert(r.quota == -1 && r.throttled == -1 && r.throttled_seconds == -1);
	ck_assert(r.periods == -1 && r.pressure_some == -1 && r.pressure_full == -1);
	ck_assert(r.resident_bytes == -1 && r.threads == -1 && r.minor_faults == -1);
}
