/* The kernel drops its /proc entries between every two samples, as it does when memory is short. */
#include "support/live.h"

#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool mount_own_proc(void)
{
	return unshare(CLONE_NEWNS) == 0 &&
	       mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
	       mount("proc", "/proc", "proc", 0, NULL) == 0;
}

const char *suite_missing_requirement(void)
{
	pid_t pid = fork();
	int status = 1;

	if (pid == 0)
		_exit(!mount_own_proc());
	waitpid(pid, &status, 0);
	return status ? "root, to mount /proc in a mount namespace of its own" : NULL;
}

static ino_t entry_of_self(void)
{
	struct stat entry;

	ck_assert_int_eq(stat("/proc/self", &entry), 0);
	return entry.st_ino;
}

/* A remount empties the cache of that one mount, and a new mount starts with none. */
static void evict(bool by_replacing)
{
	ino_t before = entry_of_self();

	if (by_replacing)
		ck_assert(umount("/proc") == 0 && mount("proc", "/proc", "proc", 0, NULL) == 0);
	else
		ck_assert_int_eq(mount(NULL, "/proc", NULL, MS_REMOUNT, NULL), 0);
	ck_assert_uint_ne(entry_of_self(), before);
}

static void check_windows(struct cpuload_sampler **samplers, int count, pid_t pid, bool replace)
{
	struct bracket start[8];

	for (int i = 0; i < count; i++)
		start[i] = bracket_sample(samplers[i], clock_of(pid));
	cpuload_process();
	for (long window = scaled(12, 500); window > 0; window--) {
		burn_ms(2);
		nap_ms(22);
		evict(replace);
		ck_assert_double_gt(cpuload_process(), 0);
		for (int i = 0; i < count; i++) {
			evict(replace);

			struct bracket end = bracket_sample(samplers[i], clock_of(pid));

			assert_status(end.reading.status, CPULOAD_OK);
			if (cpuload_row_count(samplers[i]) > 0)
				end.reading = row_of(samplers[i], pid ? pid : getpid());
			assert_status(end.reading.status, CPULOAD_OK);
			assert_true_cores(end.reading.cores, &start[i], &end,
					  pid ? CLOCK_LAG : 1e-5);
			assert_between(end.reading.cpu_seconds, end.cpu_before - CLOCK_LAG,
				       end.cpu_after + 1e-5);
			start[i] = end;
		}
	}
	for (int32_t status = 0; cpuload_status_name(status); status++)
		ck_assert_uint_eq(cpuload_discarded_windows(NULL, status), 0);
}

TEST_TIMES(evicted_entries_cost_no_window_and_change_no_total, 4)
{
	ck_assert(mount_own_proc());

	pid_t pid = _i / 2 ? spawn(spin_forever) : 0;
	struct cpuload_sampler *samplers[] = {
		SAMPLER(.pid = pid, .flags = EVERY_FIGURE),
		SAMPLER(.target = CPULOAD_TARGET_TREE, .pid = pid),
		SAMPLER(.target = CPULOAD_TARGET_THREADS, .pid = pid),
		SAMPLER(.target = CPULOAD_TARGET_PROCESSES),
	};

	check_windows(samplers, LENGTH(samplers), pid, _i % 2);
}
