/* A user's program, in the common subset of C and C++. It fails unless it gets figures. */
#include <cpuload.h>

#include <stdio.h>
#include <time.h>

int main(void)
{
	cpuload_process();
	cpuload_system();
	for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 10;)
		;
	double process = cpuload_process();
	double machine = cpuload_system();
	printf("process %f, machine %f\n", process, machine);
	return !(process > 0 && process <= 1 && machine > 0 && machine <= 1);
}
