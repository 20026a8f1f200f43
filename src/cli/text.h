/* A growing string. An interval's output is gathered in one, and written with one call. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdarg.h>
#include <stddef.h>

/* All zeros is empty. */
struct text {
	char *bytes;
	size_t length;
	size_t room;
};

void text_add(struct text *text, const char *string);
void text_add_bytes(struct text *text, const char *bytes, size_t length);
void text_add_char(struct text *text, char byte);
/* Adds nothing for a count below 1. */
void text_repeat(struct text *text, const char *string, int count);
__attribute__((format(printf, 2, 3))) void text_printf(struct text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_vprintf(struct text *text, const char *format,
							va_list arguments);
void text_set(struct text *text, const char *string);
void text_truncate(struct text *text, size_t length);
void text_clear(struct text *text);
const char *text_string(const struct text *text);
void text_free(struct text *text);

#endif
