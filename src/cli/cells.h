/* A value of the table, as people read it. */
#ifndef CLI_CELLS_H
#define CLI_CELLS_H

#include "columns.h"

/* Fills the column's width, but for a name, which is last. */
void cell_add(struct text *out, const struct screen *screen, const struct column *column,
	      const struct row *row);
void cell_add_title(struct text *out, const struct column *column);
/* Local time of day, cut to `width`: 8 for seconds, 12 for milliseconds. */
void cell_add_time(struct text *out, int64_t time_ns, int width);

#endif
