/* Scans the kernel's text, free of the locale. The cursor moves only on success. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static inline const char *skip_blanks(const char *text)
{
	while (is_blank(*text))
		text++;
	return text;
}

static inline bool is_at_end(const char *text)
{
	return !*skip_blanks(text);
}

static inline bool scan_literal(const char **cursor, const char *literal)
{
	const char *text = *cursor;

	for (; *literal; literal++, text++)
		if (*text != *literal)
			return false;
	*cursor = text;
	return true;
}

static inline bool scan_digits(const char **cursor, uint64_t *value)
{
	const char *text = *cursor;
	uint64_t number = 0;

	if (!is_digit(*text))
		return false;
	/* 19 digits always fit. */
	for (int room = 19; room && is_digit(*text); room--, text++)
		number = number * 10 + (unsigned)(*text - '0');
	for (; is_digit(*text); text++)
		if (__builtin_mul_overflow(number, 10, &number) ||
		    __builtin_add_overflow(number, (unsigned)(*text - '0'), &number))
			return false;
	*value = number;
	*cursor = text;
	return true;
}

/* A field that is a number and nothing else. */
static inline bool scan_number(const char **cursor, uint64_t *value)
{
	const char *text = skip_blanks(*cursor);
	uint64_t number;

	if (!scan_digits(&text, &number) || (*text && !is_blank(*text)))
		return false;
	*value = number;
	*cursor = text;
	return true;
}

/* A line such as "KEY 123". The key includes its separator. */
static inline bool scan_keyed(const char *line, const char *key, uint64_t *value)
{
	return scan_literal(&line, key) && scan_number(&line, value);
}

static inline bool skip_fields(const char **cursor, unsigned count)
{
	const char *text = *cursor;

	while (count--) {
		text = skip_blanks(text);
		if (!*text)
			return false;
		while (*text && !is_blank(*text))
			text++;
	}
	*cursor = text;
	return true;
}

/* Whether a list such as "rw,cpu,cpuacct" has the word. */
static inline bool list_has(const char *list, size_t length, const char *word)
{
	for (const char *end = list + length; list < end;) {
		const char *comma = memchr(list, ',', (size_t)(end - list));
		size_t size = (size_t)((comma ? comma : end) - list);

		if (size == strlen(word) && !memcmp(list, word, size))
			return true;
		list += size + 1;
	}
	return false;
}

/* FNV-1a, for telling things apart without keeping them. */
#define HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t hash_number(uint64_t hash, uint64_t number)
{
	return (hash ^ number) * UINT64_C(0x100000001b3);
}

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
	for (; *text; text++)
		hash = hash_number(hash, (unsigned char)*text);
	return hash;
}
