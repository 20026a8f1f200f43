#include "escape.h"

#include <stdbool.h>
#include <stdint.h>

/* The length of the multibyte character at `bytes`, or 0 if it is not UTF-8. */
static size_t decode(const unsigned char *bytes, uint32_t *character)
{
	static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};

	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return 0;

	size_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	uint32_t value = bytes[0] & (0x7fU >> length);

	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		value = value << 6 | (bytes[i] & 0x3f);
	}
	if (value < least[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
		return 0;
	*character = value;
	return length;
}

/* C1 controls, line separators, and the overrides that turn the rest of a line around. */
static bool is_control(uint32_t character)
{
	return character < 0xa0 || (character >= 0x2028 && character <= 0x202e) ||
	       (character >= 0x2066 && character <= 0x2069);
}

static size_t printable_length(const unsigned char *bytes, enum escaping escaping)
{
	if (bytes[0] < 0x7f)
		return bytes[0] >= ' ' || escaping == ESCAPE_FOR_JSON;
	if (escaping == ESCAPE_NON_ASCII)
		return 0;

	uint32_t character = 0;
	size_t length = decode(bytes, &character);

	return is_control(character) ? 0 : length;
}

void escape(struct text *out, const char *string, enum escaping escaping)
{
	while (*string) {
		size_t run = 0;
		size_t length;

		while (string[run] &&
		       (length = printable_length((const unsigned char *)string + run, escaping)))
			run += length;
		text_add_bytes(out, string, run);
		string += run;
		if (*string)
			text_printf(out, "\\x%02x", (unsigned char)*string++);
	}
}
