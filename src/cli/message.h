/* Messages on standard error, and allocation that ends the command when it fails. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include <stddef.h>

enum { EXIT_USAGE = 2 };

/* Always one line, whatever bytes the arguments hold. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);
__attribute__((format(printf, 2, 3), noreturn)) void fail(int status, const char *format, ...);

/* Returns `items` with room for at least `count` of them, and updates `room`. */
__attribute__((returns_nonnull)) void *make_room(void *items, size_t *room, size_t count,
						 size_t item_size);

#endif
