/* Watches, delays or fails the library's system calls, which the linker routes through here. */
#pragma once

#include <stdbool.h>

enum call_kind {
	CALL_OPEN,
	CALL_READ,
	CALL_LIST,
	CALL_STAT,
	CALL_CLOCK,
	CALL_OTHER,
	CALL_ALLOCATE
};

/* Instead of an errno: a read delivers one byte, as a file in /proc may. */
enum { SHORT_READ = -1 };

/*
 * Runs before each call, and returns 0 or the errno to fail it with. `path` is the whole path of
 * the file, or empty.
 */
typedef int (*interceptor)(enum call_kind kind, const char *path);

void intercept(interceptor function);
/* Fails calls of this kind on paths that contain `part`, until intercept(NULL). */
void fail_calls(enum call_kind kind, const char *part, int error);
/* Moves the library's monotonic clocks on, as if that time had passed. */
void skip_ms(long milliseconds);
long files_opened(void);
int files_open_now(void);
