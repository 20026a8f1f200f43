#include "cells.h"

#include <string.h>
#include <time.h>

#include "number.h"

static const void *at(const struct row *row, size_t offset)
{
	return (const char *)row + offset;
}

/* Negative if it is unavailable. */
static double value_of(const struct column *column, const struct row *row)
{
	if (column->cell == CELL_CORES || column->cell == CELL_PERCENT ||
	    column->cell == CELL_BAR || column->cell == CELL_SECONDS)
		return *(const double *)at(row, column->offset);

	int64_t count = *(const int64_t *)at(row, column->offset);
	int64_t second =
		column->second_offset ? *(const int64_t *)at(row, column->second_offset) : 0;

	return count < 0 || second < 0 ? -1 : (double)count + (double)second;
}

/* Gives up decimals before it outgrows the width. */
static void add_decimal(struct text *out, double value, int decimals, int width)
{
	size_t start = out->length;

	number_add_fixed(out, value, decimals);
	while (decimals > 0 && out->length - start > (size_t)width) {
		text_truncate(out, start);
		number_add_fixed(out, value, --decimals);
	}
}

/* At most five characters. */
static void add_with_prefix(struct text *out, double value, double plain_below, double base)
{
	const char *prefix = base == 1024 ? "KMGTPE" : "kMGTPE";

	if (value < plain_below) {
		number_add_fixed(out, value, 0);
		return;
	}
	for (value /= base; value >= 1000 && prefix[1]; prefix++)
		value /= base;
	add_decimal(out, value, 1, 4);
	text_add_char(out, *prefix);
}

static void add_number(struct text *out, const struct column *column, double value)
{
	if (value < 0) {
		text_add_char(out, '-');
		return;
	}
	switch (column->cell) {
	case CELL_PERCENT:
		number_add_fixed(out, 100 * value, 1);
		text_add_char(out, '%');
		break;
	case CELL_COUNT:
		add_with_prefix(out, value, 100000, 1000);
		break;
	case CELL_BYTES:
		add_with_prefix(out, value, 1000, 1024);
		break;
	case CELL_ID:
		number_add_fixed(out, value, 0);
		break;
	case CELL_NANOSECONDS:
		add_decimal(out, value / NS_PER_SECOND, 2, column->width);
		break;
	default:
		add_decimal(out, value, 2, column->width);
	}
}

/* These pad what was added since `start`. */

static void align_left(struct text *out, size_t start, int width)
{
	text_repeat(out, " ", width - (int)(out->length - start));
}

static void align_right(struct text *out, size_t start, int width)
{
	size_t length = out->length - start;

	align_left(out, start, width);
	memmove(out->bytes + out->length - length, out->bytes + start, length);
	memset(out->bytes + start, ' ', out->length - start - length);
}

static enum style style_of_load(double load)
{
	if (load >= NEARLY_FULL)
		return STYLE_HOT;
	return load >= 0.7 ? STYLE_WARM : STYLE_CALM;
}

static void add_bar(struct text *out, const struct screen *screen, double load, int width)
{
	if (load < 0) {
		text_repeat(out, " ", width);
		return;
	}

	int filled = (int)(load * width + 0.5);

	screen_add_style(out, screen, style_of_load(load));
	text_repeat(out, screen->has_unicode ? "█" : "#", filled);
	screen_add_style(out, screen, STYLE_PLAIN);
	text_repeat(out, screen->has_unicode ? "·" : ".", width - filled);
}

void cell_add_time(struct text *out, int64_t time_ns, int width)
{
	time_t seconds = (time_t)(time_ns / NS_PER_SECOND);
	int milliseconds = (int)(time_ns % NS_PER_SECOND / 1000000);
	char clock[] = "00:00:00.000";
	struct tm local = {0};

	localtime_r(&seconds, &local);

	const int pairs[] = {local.tm_hour, local.tm_min, local.tm_sec, milliseconds / 10};

	for (size_t i = 0; i < sizeof(pairs) / sizeof(*pairs); i++) {
		clock[3 * i] = (char)('0' + pairs[i] / 10);
		clock[3 * i + 1] = (char)('0' + pairs[i] % 10);
	}
	clock[11] = (char)('0' + milliseconds % 10);
	text_add_bytes(out, clock, strnlen(clock, (size_t)width));
}

void cell_add(struct text *out, const struct screen *screen, const struct column *column,
	      const struct row *row)
{
	size_t start = out->length;

	switch (column->cell) {
	case CELL_TIME:
		cell_add_time(out, row->time_ns, column->width);
		break;
	case CELL_BAR:
		add_bar(out, screen, value_of(column, row), column->width);
		break;
	case CELL_STATUS:
		text_add(out, row->status);
		align_left(out, start, column->width);
		break;
	case CELL_NAME:
		screen_add_clipped(out, screen, row->id_text ? row->id_text : row->name,
				   column->width);
		break;
	default:
		add_number(out, column, value_of(column, row));
		align_right(out, start, column->width);
	}
}

void cell_add_title(struct text *out, const struct column *column)
{
	size_t start = out->length;

	text_add(out, column->title);
	if (column->cell == CELL_TIME || column->cell == CELL_STATUS)
		align_left(out, start, column->width);
	else if (column->cell != CELL_NAME)
		align_right(out, start, column->width);
}
