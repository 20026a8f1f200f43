/* The table's columns, and which of them fit. */
#ifndef CLI_COLUMNS_H
#define CLI_COLUMNS_H

#include "rows.h"
#include "screen.h"

enum cell {
	CELL_TIME,
	CELL_ID,
	CELL_CORES,
	CELL_PERCENT,
	CELL_BAR,
	CELL_SECONDS,
	CELL_NANOSECONDS,
	CELL_COUNT,
	CELL_BYTES,
	CELL_STATUS,
	CELL_NAME,
};

/* On a terminal, the status of a row without a figure stands in the columns of this rank. */
enum { RANK_FIGURE = 0 };

struct column {
	const char *title;
	enum cell cell;
	int width;
	int rank; /* the highest is the first to go on a narrow terminal */
	unsigned int tables;
	size_t offset; /* of a number in struct row */
	/* Of a count that is added to it, or 0. */
	size_t second_offset;
};

struct layout {
	struct column columns[32];
	int count;
};

void layout_choose(struct layout *layout, const struct options *options,
		   const struct screen *screen);

#endif
