#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"

/* Lengthens the text, and returns where the new bytes go. */
static char *extend(struct text *text, size_t length)
{
	size_t start = text->length;

	text->length += length;
	if (!text->bytes || text->length >= text->room)
		text->bytes = make_room(text->bytes, &text->room, text->length + 64, 1);
	text->bytes[text->length] = '\0';
	return text->bytes + start;
}

void text_add_bytes(struct text *text, const char *bytes, size_t length)
{
	memcpy(extend(text, length), bytes, length);
}

void text_add(struct text *text, const char *string)
{
	text_add_bytes(text, string, strlen(string));
}

void text_add_char(struct text *text, char byte)
{
	*extend(text, 1) = byte;
}

void text_repeat(struct text *text, const char *string, int count)
{
	for (int i = 0; i < count; i++)
		for (const char *byte = string; *byte; byte++)
			text_add_char(text, *byte);
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
	char *string;

	if (vasprintf(&string, format, arguments) < 0) {
		perror("cpuload");
		exit(EXIT_FAILURE);
	}
	text_add(text, string);
	free(string);
}

void text_printf(struct text *text, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	text_vprintf(text, format, arguments);
	va_end(arguments);
}

void text_set(struct text *text, const char *string)
{
	text_clear(text);
	text_add(text, string);
}

void text_truncate(struct text *text, size_t length)
{
	text->length = length;
	extend(text, 0);
}

void text_clear(struct text *text)
{
	text->length = 0;
}

const char *text_string(const struct text *text)
{
	return text->length ? text->bytes : "";
}

void text_free(struct text *text)
{
	free(text->bytes);
	*text = (struct text){0};
}
