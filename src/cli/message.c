#include "message.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "escape.h"

__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list arguments)
{
	struct text raw = {0};
	struct text line = {0};

	text_vprintf(&raw, format, arguments);
	escape(&line, text_string(&raw), ESCAPE_CONTROLS);
	fprintf(stderr, "cpuload: %s\n", text_string(&line));
	text_free(&raw);
	text_free(&line);
}

void complain(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_line(format, arguments);
	va_end(arguments);
}

void fail(int status, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_line(format, arguments);
	va_end(arguments);
	exit(status);
}

void *make_room(void *items, size_t *room, size_t count, size_t item_size)
{
	if (items && count <= *room)
		return items;
	*room = count > 2 * *room ? count : 2 * *room + 1;
	items = reallocarray(items, *room, item_size);
	if (!items) {
		fputs("cpuload: out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
	return items;
}
