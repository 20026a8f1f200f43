#include "heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/resource.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZER_OWNS_THE_HEAP
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZER_OWNS_THE_HEAP
#endif
#endif

static _Thread_local struct heap_use use;

void heap_start_counting(void)
{
	use = (struct heap_use){0};
}

struct heap_use heap_use(void)
{
	return use;
}

void cap_memory(long bytes)
{
#ifndef SANITIZER_OWNS_THE_HEAP
	if (setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) != 0)
		abort();
#endif
	(void)bytes;
}

static void count_allocation(size_t size)
{
	use.allocations++;
	use.bytes += (long)size;
	if (use.bytes > use.peak_bytes)
		use.peak_bytes = use.bytes;
}

#ifdef SANITIZER_OWNS_THE_HEAP

size_t __sanitizer_get_allocated_size(const volatile void *memory);
void __sanitizer_malloc_hook(const volatile void *memory, size_t size);
void __sanitizer_free_hook(const volatile void *memory);
int __sanitizer_get_ownership(const volatile void *memory);

void __sanitizer_malloc_hook(const volatile void *memory, size_t size)
{
	(void)memory;
	count_allocation(size);
}

void __sanitizer_free_hook(const volatile void *memory)
{
	if (__sanitizer_get_ownership(memory))
		use.bytes -= (long)__sanitizer_get_allocated_size(memory);
}

#else

void *__libc_calloc(size_t count, size_t size);
void *__libc_malloc(size_t size);
void *__libc_realloc(void *memory, size_t size);
void __libc_free(void *memory);

static void *counted(void *memory)
{
	count_allocation(malloc_usable_size(memory));
	return memory;
}

void *malloc(size_t size)
{
	return counted(__libc_malloc(size));
}

void *calloc(size_t nmemb, size_t size)
{
	return counted(__libc_calloc(nmemb, size));
}

void *realloc(void *ptr, size_t size)
{
	use.bytes -= (long)malloc_usable_size(ptr);
	return counted(__libc_realloc(ptr, size));
}

void free(void *ptr)
{
	use.bytes -= (long)malloc_usable_size(ptr);
	__libc_free(ptr);
}

#endif
