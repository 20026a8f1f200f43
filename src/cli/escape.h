/* Names and paths are any bytes. What is not printable UTF-8 is written as \xNN. */
#ifndef CLI_ESCAPE_H
#define CLI_ESCAPE_H

#include "text.h"

enum escaping {
	ESCAPE_CONTROLS,
	ESCAPE_FOR_JSON,  /* leaves the ASCII controls, for which JSON has escapes of its own */
	ESCAPE_NON_ASCII, /* for a terminal that does not speak UTF-8 */
};

void escape(struct text *out, const char *string, enum escaping escaping);

#endif
