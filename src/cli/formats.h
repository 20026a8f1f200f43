/* Each format adds one interval to `out`. */
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include "rows.h"
#include "screen.h"

void format_table(struct text *out, const struct interval *interval, struct screen *screen);
void format_json(struct text *out, const struct interval *interval);
void format_csv(struct text *out, const struct interval *interval);
void format_prometheus(struct text *out, const struct interval *interval);

#endif
