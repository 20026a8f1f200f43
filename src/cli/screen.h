/* What text for people may use: a terminal's width, colours and characters, or none in a pipe. */
#ifndef CLI_SCREEN_H
#define CLI_SCREEN_H

#include <stdbool.h>

#include "text.h"

enum style { STYLE_PLAIN, STYLE_HEADER, STYLE_CALM, STYLE_WARM, STYLE_HOT, STYLE_EVENT };

struct screen {
	int fd;
	bool is_terminal;
	bool has_colour;
	bool has_unicode;
	int columns; /* INT_MAX in a pipe */
	int lines;
	int lines_since_header; /* 0 when a header is due */
};

void screen_open(struct screen *screen, int fd);
/* Follows a resize. */
void screen_measure(struct screen *screen);

void screen_add_style(struct text *out, const struct screen *screen, enum style style);
/* Escapes `raw`, and cuts it to `columns`. Returns how many it took. */
int screen_add_clipped(struct text *out, const struct screen *screen, const char *raw, int columns);
/* Escapes `raw`, and breaks it at spaces into lines that fit, each with this indent. */
void screen_add_paragraph(struct text *out, const struct screen *screen, int indent,
			  const char *raw);

#endif
