/* A host that loads the library as a plug-in, uses it and unloads it, again and again. */
#include "cases.h"

#include <cpuload.h>
#include <dirent.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIBRARY ".libs/libcpuload.so"
#define ROUNDS 1000
/* The C library fills its own caches in the first rounds. */
#define WARM_UP_ROUNDS 20
#define CALL(library, function, ...) ((typeof(function) *)dlsym(library, #function))(__VA_ARGS__)

static void use(void *library)
{
	CALL(library, cpuload_process);
	CALL(library, cpuload_system);
	CALL(library, cpuload_container);
	CALL(library, cpuload_environment);
	ck_assert_int_gt(CALL(library, cpuload_process_time_ns), 0);
	CALL(library, cpuload_before_checkpoint);
	CALL(library, cpuload_after_restore);

	struct cpuload_config config = {
		.size = sizeof(config),
		.target = CPULOAD_TARGET_THREADS,
		.flags = CPULOAD_WITH_THROTTLING,
	};
	struct cpuload_sampler *sampler;
	ck_assert_int_eq(CALL(library, cpuload_sampler_new, &config, &sampler), CPULOAD_OK);
	ck_assert_int_eq(CALL(library, cpuload_sampler_reset, sampler), CPULOAD_OK);
	CALL(library, cpuload_sampler_free, sampler);
}

static void *load_use_and_unload(void *unused)
{
	void *library = dlopen(LIBRARY, RTLD_NOW);
	ck_assert_msg(library, "%s", dlerror());
	use(library);
	ck_assert_int_eq(dlclose(library), 0);
	ck_assert_msg(!dlopen(LIBRARY, RTLD_NOW | RTLD_NOLOAD), "the library stayed loaded");
	return unused;
}

static int count_descriptors(void)
{
	DIR *folder = opendir("/proc/self/fd");
	int count = 0;
	while (folder && readdir(folder))
		count++;
	ck_assert(folder && closedir(folder) == 0);
	return count;
}

static long count_mapped_pages(void)
{
	FILE *file = fopen("/proc/self/statm", "re");
	char line[128] = "";
	ck_assert(file && fgets(line, sizeof(line), file) && fclose(file) == 0);
	return strtol(line, NULL, 10);
}

START_TEST(a_thousand_loads_leak_nothing)
{
	for (int i = 0; i < WARM_UP_ROUNDS; i++)
		load_use_and_unload(NULL);
	int descriptors = count_descriptors();
	long pages = count_mapped_pages();
	size_t heap_bytes = mallinfo2().uordblks;

	for (int i = 0; i < ROUNDS; i++)
		load_use_and_unload(NULL);

	ck_assert_int_eq(count_descriptors(), descriptors);
	/* The smallest leaks there are would cost 32 bytes of heap, or a page, in each round. */
	ck_assert_uint_lt(mallinfo2().uordblks, heap_bytes + (size_t)ROUNDS * 16);
	/* A sanitizer hides the heap and holds on to freed memory; it looks for leaks itself. */
	if (heap_bytes > 0)
		ck_assert_int_lt(count_mapped_pages(), pages + ROUNDS / 2);
}
END_TEST

START_TEST(no_handler_outlives_the_library)
{
	pthread_t thread;
	ck_assert_int_eq(pthread_create(&thread, NULL, load_use_and_unload, NULL), 0);
	ck_assert_int_eq(pthread_join(thread, NULL), 0);

	int status = -1;
	pid_t child = fork();
	if (child == 0)
		_exit(0);
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
}
END_TEST

void add_cases(TCase *cases)
{
	tcase_add_test(cases, a_thousand_loads_leak_nothing);
	tcase_add_test(cases, no_handler_outlives_the_library);
}
