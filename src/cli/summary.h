/* The lines for people that close a run. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "rows.h"
#include "screen.h"

/* Mean and peak over the good windows, and the windows that were discarded. */
void summary_add(struct text *out, const struct screen *screen, const struct interval *last);
/* What sets each target's limit, and how often it bit. */
void explanation_add(struct text *out, const struct screen *screen, const struct targets *targets);

#endif
