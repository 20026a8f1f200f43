/* Known amounts of work for the programs that the end-to-end tests drive. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int64_t now_ns(clockid_t clock);
void sleep_us(long microseconds);
/* Uses this much of the calling thread's CPU time, however long that takes. */
void burn_us(long microseconds);
/* Both return the id of a worker that burns `percent` of each 10 ms for good. */
int start_working_thread(long percent);
int start_working_child(long percent);
/* Causes at least this many page faults and sleeps, and reads and writes as many pages. */
void touch_pages(long count);

static inline void require(int is_good, const char *what)
{
	if (!is_good) {
		perror(what);
		exit(EXIT_FAILURE);
	}
}
