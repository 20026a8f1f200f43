#include "work.h"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>

struct thread_start {
	long percent;
	int id;
	sem_t started;
};

int64_t now_ns(clockid_t clock)
{
	struct timespec time;

	require(clock_gettime(clock, &time) == 0, "clock_gettime");
	return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

void sleep_us(long microseconds)
{
	usleep(microseconds);
}

void burn_us(long microseconds)
{
	int64_t start = now_ns(CLOCK_THREAD_CPUTIME_ID);
	int64_t used = 0;

	/* A restore sets the clock back, which ends the work early. */
	while (used >= 0 && used < microseconds * 1000)
		used = now_ns(CLOCK_THREAD_CPUTIME_ID) - start;
}

static _Noreturn void work_for_good(long percent)
{
	for (;;) {
		burn_us(percent * 100);
		if (percent < 100)
			sleep_us((100 - percent) * 100);
	}
}

static void *run_thread(void *argument)
{
	struct thread_start *start = argument;
	long percent = start->percent;

	start->id = gettid();
	sem_post(&start->started);
	work_for_good(percent);
}

int start_working_thread(long percent)
{
	struct thread_start start = {.percent = percent};
	pthread_t thread;

	sem_init(&start.started, 0, 0);
	require(pthread_create(&thread, NULL, run_thread, &start) == 0, "pthread_create");
	sem_wait(&start.started);
	return start.id;
}

int start_working_child(long percent)
{
	pid_t child = fork();

	require(child >= 0, "fork");
	if (child == 0)
		work_for_good(percent);
	return child;
}

void touch_pages(long count)
{
	long page_size = sysconf(_SC_PAGESIZE);
	int zeros = open("/dev/zero", O_RDWR | O_CLOEXEC);

	require(zeros >= 0, "/dev/zero");
	for (long i = 0; i < count; i++) {
		char *page = mmap(NULL, page_size, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		require(page != MAP_FAILED, "mmap");
		page[0] = 1;
		require(read(zeros, page, page_size) == page_size, "read");
		require(write(zeros, page, page_size) == page_size, "write");
		munmap(page, page_size);
		sleep_us(50);
	}
	close(zeros);
}
