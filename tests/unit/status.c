/* Statuses, and the file behind a failure. */
#include "support/cgroups.h"
#include "support/seam.h"

#include <errno.h>
#include <string.h>

static struct container box;

TEST(every_status_has_a_name_and_a_text_of_its_own)
{
	for (int32_t status = 0; status <= CPULOAD_INVALID_ARGUMENT; status++) {
		const char *name = cpuload_status_name(status);

		ck_assert_uint_eq(strspn(name, "abcdefghijklmnopqrstuvwxyz_"), strlen(name));
		for (int32_t other = -1; other < status; other++) {
			ck_assert_pstr_ne(cpuload_status_name(other), name);
			ck_assert_str_ne(cpuload_status_text(other), cpuload_status_text(status));
		}
	}
	ck_assert_str_eq(cpuload_status_name(CPULOAD_OK), "ok");
	ck_assert_str_eq(cpuload_status_name(CPULOAD_TOO_SOON), "too_soon");
}

static const int32_t strangers[] = {-1, CPULOAD_INVALID_ARGUMENT + 1, INT32_MIN, INT32_MAX};

TEST_EACH(value_that_is_no_status_has_a_text_but_no_name, strangers)
{
	ck_assert_ptr_null(cpuload_status_name(strangers[_i]));
	ck_assert_str_ne(cpuload_status_text(strangers[_i]), "");
}

static const struct {
	int32_t target;
	const char *path;
	const char *text;
} malformed[] = {
	{CPULOAD_TARGET_SYSTEM, "proc/stat", ""},
	{CPULOAD_TARGET_SYSTEM, "proc/stat", "intr 5\n"},
	{CPULOAD_TARGET_SYSTEM, "proc/stat", "cpu  1 2\ncpu0 1 2\n"},
	{CPULOAD_TARGET_SYSTEM, "proc/stat", "cpu  1 2 x 4 5 6 7 8\ncpu0 1 2 3 4 5 6 7 8\n"},
	{CPULOAD_TARGET_SYSTEM, "proc/stat",
	 "cpu  18446744073709552666 2 3 4 5 6 7 8\ncpu0 1 2 3 4 5 6 7 8\n"},
	{CPULOAD_TARGET_SYSTEM, "proc/uptime", "soon\n"},
	{CPULOAD_TARGET_PROCESS, "proc/uptime", "99999999999999999.00 1.00\n"},
	{CPULOAD_TARGET_PROCESS, "proc/100/stat", "100 (worker S 1 1 1\n"},
	{CPULOAD_TARGET_PROCESS, "proc/100/stat", "100 (worker) S 1 1 1 0 -1 0 0 0 0 0 55"},
	{CPULOAD_TARGET_CGROUP, "proc/100/cgroup", "3:cpu\n"},
	{CPULOAD_TARGET_CGROUP, V2 "/pods/a/cpu.stat", "user_usec 5\n"},
	{CPULOAD_TARGET_CGROUP, V2 "/pods/a/cpu.stat", "usage_usec -5\n"},
};

static struct cpuload_sampler *watch(int32_t target)
{
	record_container(&box, 2);
	return RECORDED(.target = target, .pid = target == CPULOAD_TARGET_SYSTEM ? 0 : 100);
}

static void assert_recovers(struct cpuload_sampler *sampler)
{
	put_system_ticks(1025, 8075);
	use_cpu(&box, 2);
	pass_in(&box, 1);

	struct cpuload_reading reading = sample(sampler);

	assert_load(reading, 0.25);
	ck_assert_int_eq(reading.error_number, 0);
	ck_assert_str_eq(cpuload_failed_path(sampler), "");
}

TEST_EACH(malformed_file_is_named_and_the_baseline_stays, malformed)
{
	struct cpuload_sampler *sampler = watch(malformed[_i].target);

	put(malformed[_i].path, "%s", malformed[_i].text);
	assert_unavailable(sample(sampler), CPULOAD_MALFORMED);
	ck_assert_str_eq(cpuload_failed_path(sampler), rooted(malformed[_i].path));
	assert_recovers(sampler);
}

static const struct {
	int32_t target;
	const char *path;
	int error;
	int32_t status;
} unreadable[] = {
	{CPULOAD_TARGET_SYSTEM, "proc/stat", ENOENT, CPULOAD_READ_FAILED},
	{CPULOAD_TARGET_SYSTEM, "proc/stat", EACCES, CPULOAD_DENIED},
	{CPULOAD_TARGET_SYSTEM, "proc/stat", EIO, CPULOAD_READ_FAILED},
	{CPULOAD_TARGET_PROCESS, "proc/uptime", ENOENT, CPULOAD_READ_FAILED},
	{CPULOAD_TARGET_CGROUP, V2 "/pods/a/cpu.stat", EACCES, CPULOAD_DENIED},
	{CPULOAD_TARGET_CGROUP, "proc/100/cgroup", EMFILE, CPULOAD_READ_FAILED},
};

TEST_EACH(failed_read_gives_its_path_and_errno, unreadable)
{
	struct cpuload_sampler *sampler = watch(unreadable[_i].target);

	fail_calls(CALL_OPEN, unreadable[_i].path, unreadable[_i].error);

	struct cpuload_reading reading = sample(sampler);

	assert_unavailable(reading, unreadable[_i].status);
	ck_assert_int_eq(reading.error_number, unreadable[_i].error);
	ck_assert_str_eq(cpuload_failed_path(sampler), rooted(unreadable[_i].path));
	ck_assert_uint_eq(cpuload_discarded_windows(sampler, unreadable[_i].status), 1);
	intercept(NULL);
	assert_recovers(sampler);
}

TEST_TIMES(root_that_does_not_exist_is_a_failure_with_a_path_below_it, TARGET_COUNT)
{
	struct cpuload_sampler *sampler = SAMPLER(.target = _i, .root = "/dev/null/absent");

	ck_assert_int_ge(sample(sampler).status, CPULOAD_EXITED);
	ck_assert_ptr_nonnull(strstr(cpuload_failed_path(sampler), "/dev/null/absent/"));
}

TEST(texts_are_empty_before_the_first_sample)
{
	struct cpuload_sampler *sampler = SAMPLER(.pid = 0);

	ck_assert_str_eq(cpuload_failed_path(sampler), "");
	ck_assert_str_eq(cpuload_limit_path(sampler), "");
	ck_assert_str_eq(cpuload_cgroup_path(sampler), "");
}
