/* Numbers as text, whatever the locale. Printing takes no negative values. */
#ifndef CLI_NUMBER_H
#define CLI_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#include "text.h"

#define NS_PER_SECOND INT64_C(1000000000)

/* Prints units / 10^decimals. */
void number_add_scaled(struct text *out, uint64_t units, int decimals);
/* Rounds to at most 9 decimals. */
void number_add_fixed(struct text *out, double value, int decimals);
/* At least six significant digits, less trailing zeros. */
void number_add_precise(struct text *out, double value);

/* Accepts only decimal digits, for a value from 1 to `most`. */
bool number_parse(const char *digits, size_t length, int64_t most, int64_t *value);

#endif
