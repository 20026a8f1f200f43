/* Samplers that last until the test ends, and assertions about their readings. */
#pragma once

#include "promises.h"
#include "suite.h"

#define SAMPLER(...) open_sampler((struct cpuload_config){__VA_ARGS__})
/* A sampler that has taken its baseline. */
#define STARTED(...) take_baseline(SAMPLER(__VA_ARGS__))

enum {
	EVERY_FIGURE = CPULOAD_WITH_SPLIT | CPULOAD_WITH_THROTTLING | CPULOAD_WITH_PRESSURE |
		       CPULOAD_WITH_METRICS,
	TARGET_COUNT = CPULOAD_TARGET_PROCESSES + 1
};

struct cpuload_sampler *open_sampler(struct cpuload_config config);
struct cpuload_sampler *take_baseline(struct cpuload_sampler *sampler);
void free_samplers(void);

/* These fail the test on a broken promise. */
struct cpuload_reading sample(struct cpuload_sampler *sampler);
struct cpuload_reading row_at(struct cpuload_sampler *sampler, uint32_t index);
struct cpuload_reading row_of(struct cpuload_sampler *sampler, int32_t id);
struct cpuload_reading inspect_row_of(struct cpuload_sampler *sampler, int32_t id, uint32_t flags);
/* -1 if there is no such row. */
int row_index(struct cpuload_sampler *sampler, int32_t id);

#define assert_near(actual, expected) ck_assert_double_eq_tol(actual, expected, 1e-6)

#define assert_between(actual, low, high)                                                          \
	ck_assert_msg((actual) >= (low) && (actual) <= (high), "%s is %.9g, not in %.9g..%.9g",    \
		      #actual, (double)(actual), (double)(low), (double)(high))

#define assert_status(actual, expected)                                                            \
	ck_assert_str_eq(cpuload_status_name(actual), cpuload_status_name(expected))

#define assert_figure(reading, field, expected)                                                    \
	do {                                                                                       \
		struct cpuload_reading got = (reading);                                            \
		assert_status(got.status, CPULOAD_OK);                                             \
		assert_near(got.field, expected);                                                  \
	} while (0)

#define assert_load(reading, expected) assert_figure(reading, load, expected)
#define assert_cores(reading, expected) assert_figure(reading, cores, expected)
#define assert_capacity(reading, expected) assert_figure(reading, capacity, expected)

#define assert_unavailable(reading, reason)                                                        \
	do {                                                                                       \
		struct cpuload_reading got = (reading);                                            \
		assert_status(got.status, reason);                                                 \
		ck_assert(got.load == -1 && got.cores == -1);                                      \
	} while (0)
