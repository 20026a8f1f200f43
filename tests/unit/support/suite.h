/* Tests add themselves to a suite named after their file; CK_RUN_SUITE picks one. */
#pragma once

#include <check.h>
#include <cpuload.h>
#include <stdbool.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Each run is a process of its own, with its number in `_i`. */
#define TEST_TIMES(name, times)                                                                    \
	static const TTest *name;                                                                  \
	__attribute__((constructor)) static void add_##name(void)                                  \
	{                                                                                          \
		suite_add_test(__FILE__, name, times);                                             \
	}                                                                                          \
	START_TEST(name)
#define TEST(name) TEST_TIMES(name, 1)
#define TEST_EACH(name, table) TEST_TIMES(name, LENGTH(table))

void suite_add_test(const char *file, const TTest *test, int times);
/* A folder that is removed after the last test, also if that failed. */
const char *suite_folder(void);
/* `brief`, or `lengthy` when CPULOAD_TEST_LONG is set. */
long scaled(long brief, long lengthy);
/* 0..bound-1, from a sequence that CPULOAD_TEST_SEED and the salt fix. For one thread. */
uint64_t random_below(uint64_t bound);
void random_salt(uint64_t salt);
/*
 * A program that needs something of the machine defines this, and returns what is missing or NULL.
 */
const char *suite_missing_requirement(void);
