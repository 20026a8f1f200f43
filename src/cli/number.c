#include "number.h"

/* printf would cost more than the sample: its code is cold after every sleep. */
void number_add_scaled(struct text *out, uint64_t units, int decimals)
{
	char digits[24];
	char *end = digits + sizeof(digits);
	char *first = end;

	for (int place = 0; units || place <= decimals; place++) {
		if (place && place == decimals)
			*--first = '.';
		*--first = (char)('0' + units % 10);
		units /= 10;
	}
	text_add_bytes(out, first, (size_t)(end - first));
}

void number_add_fixed(struct text *out, double value, int decimals)
{
	static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
	double units = value * scales[decimals] + 0.5;

	if (units < 1e19)
		number_add_scaled(out, (uint64_t)units, decimals);
	else
		text_printf(out, "%.*f", decimals, value);
}

void number_add_precise(struct text *out, double value)
{
	if (value > 0 && value < 1e-4) {
		text_printf(out, "%.6g", value);
		return;
	}
	/* Beyond 15 digits a double shows only its own rounding. */
	number_add_fixed(out, value, value < 1e6 ? 9 : 6);
	while (out->bytes[out->length - 1] == '0' && out->bytes[out->length - 2] != '.')
		text_truncate(out, out->length - 1);
}

bool number_parse(const char *digits, size_t length, int64_t most, int64_t *value)
{
	*value = 0;
	for (size_t i = 0; i < length; i++) {
		int digit = digits[i] - '0';

		if (digit < 0 || digit > 9 || *value > (most - digit) / 10)
			return false;
		*value = *value * 10 + digit;
	}
	return *value > 0;
}
