/*
 * Counts what the calling thread asks of the allocator, libc's own requests included. Check's
 * assertions allocate too, so measure between them.
 */
#pragma once

struct heap_use {
	long allocations;
	long bytes; /* allocated minus freed */
	long peak_bytes;
};

void heap_start_counting(void);
struct heap_use heap_use(void);
/* Limits the address space, except under a sanitizer, which reserves terabytes of it. */
void cap_memory(long bytes);
