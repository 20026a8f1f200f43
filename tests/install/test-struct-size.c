/* Programs that were built against shorter, or longer, structs than the library's. */
#include "cases.h"

#include <cpuload.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define WINDOW_US 25000
#define UNTOUCHED 0xa5
#define EVERYTHING                                                                                 \
	(CPULOAD_WITH_SPLIT | CPULOAD_WITH_THROTTLING | CPULOAD_WITH_PRESSURE |                    \
	 CPULOAD_WITH_METRICS)

struct short_config {
	uint32_t size;
	int32_t target;
	uint32_t flags;
};

struct short_reading {
	uint32_t size;
	int32_t status;
	double load;
	double cores;
};

/* Any access past the end faults. Like every such struct, it starts with its size. */
static void *before_guard_page(uint32_t size)
{
	size_t page = (size_t)getpagesize();
	char *pages =
		mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ck_assert_ptr_ne(pages, MAP_FAILED);
	ck_assert_int_eq(mprotect(pages + page, page, PROT_NONE), 0);
	return memcpy(pages + page - size, &size, sizeof(size));
}

static struct cpuload_sampler *sampler_with_a_window(int32_t target)
{
	struct short_config *config = before_guard_page(sizeof(*config));
	config->target = target;
	config->flags = EVERYTHING;

	struct cpuload_sampler *sampler;
	ck_assert_int_eq(cpuload_sampler_new((void *)config, &sampler), CPULOAD_OK);
	ck_assert_int_eq(cpuload_sampler_reset(sampler), CPULOAD_OK);
	usleep(WINDOW_US);
	return sampler;
}

static void assert_has_figures(const struct short_reading *reading)
{
	ck_assert_uint_eq(reading->size, sizeof(*reading));
	ck_assert_int_eq(reading->status, CPULOAD_OK);
	ck_assert(reading->load > 0 && reading->load <= 1);
	ck_assert_double_gt(reading->cores, 0);
}

START_TEST(shorter_structs_get_their_figures)
{
	struct cpuload_sampler *sampler = sampler_with_a_window(CPULOAD_TARGET_PROCESS);
	struct short_reading *reading = before_guard_page(sizeof(*reading));

	cpuload_sample(sampler, (void *)reading);
	assert_has_figures(reading);
	cpuload_sampler_free(sampler);
}
END_TEST

START_TEST(shorter_rows_get_their_figures)
{
	struct cpuload_sampler *sampler = sampler_with_a_window(CPULOAD_TARGET_THREADS);
	struct short_reading *row = before_guard_page(sizeof(*row));
	struct short_reading *inspected = before_guard_page(sizeof(*inspected));

	ck_assert_int_eq(cpuload_sample(sampler, before_guard_page(sizeof(*row))), CPULOAD_OK);
	cpuload_row(sampler, 0, (void *)row);
	assert_has_figures(row);
	cpuload_row_inspect(sampler, 0, CPULOAD_WITH_METRICS, (void *)inspected);
	assert_has_figures(inspected);
	cpuload_sampler_free(sampler);
}
END_TEST

START_TEST(reading_of_every_length_is_not_overrun)
{
	struct cpuload_sampler *sampler = sampler_with_a_window(CPULOAD_TARGET_PROCESS);

	for (uint32_t size = sizeof(struct short_reading); size <= sizeof(struct cpuload_reading);
	     size += sizeof(double)) {
		struct short_reading *reading = before_guard_page(size);
		ck_assert_int_le(cpuload_sample(sampler, (void *)reading), CPULOAD_TOO_SOON);
		ck_assert_uint_eq(reading->size, size);
	}
	cpuload_sampler_free(sampler);
}
END_TEST

START_TEST(longer_reading_learns_how_much_was_filled_in)
{
	struct cpuload_sampler *sampler = sampler_with_a_window(CPULOAD_TARGET_PROCESS);
	struct {
		struct cpuload_reading known;
		uint64_t later;
	} reading = {.known.size = sizeof(reading), .later = UNTOUCHED};

	ck_assert_int_eq(cpuload_sample(sampler, &reading.known), CPULOAD_OK);
	ck_assert_uint_eq(reading.known.size, sizeof(reading.known));
	ck_assert_uint_eq(reading.later, UNTOUCHED);
	cpuload_sampler_free(sampler);
}
END_TEST

void add_cases(TCase *cases)
{
	tcase_add_test(cases, shorter_structs_get_their_figures);
	tcase_add_test(cases, shorter_rows_get_their_figures);
	tcase_add_test(cases, reading_of_every_length_is_not_overrun);
	tcase_add_test(cases, longer_reading_learns_how_much_was_filled_in);
}
