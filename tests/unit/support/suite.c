#include "suite.h"

#include "readings.h"
#include "recording.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIP = 77, MAX_TESTS = 1024 };

static struct {
	const char *file;
	const TTest *test;
	int times;
} tests[MAX_TESTS];
static int test_count;
static char folder[PATH_MAX];
static uint64_t random_state;

void suite_add_test(const char *file, const TTest *test, int times)
{
	if (test_count == MAX_TESTS)
		abort();
	tests[test_count].file = strrchr(file, '/') + 1;
	tests[test_count].test = test;
	tests[test_count++].times = times;
}

const char *suite_folder(void)
{
	return folder;
}

long scaled(long brief, long lengthy)
{
	return getenv("CPULOAD_TEST_LONG") ? lengthy : brief;
}

void random_salt(uint64_t salt)
{
	const char *seed = getenv("CPULOAD_TEST_SEED");

	random_state = (seed ? strtoull(seed, NULL, 10) : 1) * 1000003 + salt;
}

/* SplitMix64, so that a seed means the same with every libc. */
uint64_t random_below(uint64_t bound)
{
	uint64_t mixed = random_state += 0x9e3779b97f4a7c15;

	mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
	mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
	return (mixed ^ (mixed >> 31)) % bound;
}

__attribute__((weak)) const char *suite_missing_requirement(void)
{
	return NULL;
}

static SRunner *gather_suites(void)
{
	SRunner *runner = srunner_create(NULL);
	TCase *tcase = NULL;

	for (int i = 0; i < test_count; i++) {
		if (i == 0 || strcmp(tests[i].file, tests[i - 1].file) != 0) {
			Suite *suite = suite_create(tests[i].file);

			tcase = tcase_create("all");
			/* Only a hang takes this long, however busy the machine is. */
			tcase_set_timeout(tcase, (double)scaled(180, 3600));
			tcase_add_checked_fixture(tcase, NULL, free_samplers);
			suite_add_tcase(suite, tcase);
			srunner_add_suite(runner, suite);
		}
		tcase_add_loop_test(tcase, tests[i].test, 0, tests[i].times);
	}
	return runner;
}

int main(void)
{
	const char *missing = suite_missing_requirement();
	const char *required = getenv("CPULOAD_REQUIRE_ALL");
	const char *temporary = getenv("TMPDIR");

	if (missing) {
		printf("cannot run: needs %s\n", missing);
		return required && strcmp(required, "1") == 0 ? EXIT_FAILURE : EXIT_SKIP;
	}
	snprintf(folder, sizeof(folder), "%s/cpuload-XXXXXX", temporary ? temporary : "/tmp");
	if (!mkdtemp(folder)) {
		perror(folder);
		return EXIT_FAILURE;
	}
	random_salt(0);

	SRunner *runner = gather_suites();

	srunner_run_all(runner, CK_ENV);
	bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;

	srunner_free(runner);
	remove_tree(folder);
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
