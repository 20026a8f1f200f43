/* Prints this process's load while it works half of the time. */
#include <cpuload.h>
#include <stdio.h>
#include <unistd.h>

static void work_for_ns(int64_t duration_ns)
{
	int64_t start_ns = cpuload_process_time_ns();
	while (start_ns >= 0 && cpuload_process_time_ns() - start_ns < duration_ns)
		;
}

int main(void)
{
	cpuload_process(); /* The first call takes the baseline. */
	for (int i = 0; i < 3; i++) {
		work_for_ns(50000000);
		usleep(50000);
		printf("load %.3f\n", cpuload_process());
	}
	return 0;
}
