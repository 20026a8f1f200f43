/* The format for people. Unlike the others, it may change from one release to the next. */
#include <string.h>

#include "cells.h"
#include "formats.h"

struct table {
	struct text *out;
	struct screen *screen;
	struct layout layout;
};

static void end_line(struct table *table)
{
	size_t length = table->out->length;

	while (length && table->out->bytes[length - 1] == ' ')
		length--;
	text_truncate(table->out, length);
	text_add_char(table->out, '\n');
	if (table->screen->is_terminal)
		table->screen->lines_since_header++;
}

/* On a terminal there is always one in sight. */
static void add_header_if_due(struct table *table)
{
	struct screen *screen = table->screen;

	if (screen->lines_since_header && screen->lines_since_header < screen->lines - 1)
		return;
	screen_add_style(table->out, screen, STYLE_HEADER);
	for (int i = 0; i < table->layout.count; i++) {
		text_repeat(table->out, " ", i > 0);
		cell_add_title(table->out, &table->layout.columns[i]);
	}
	screen_add_style(table->out, screen, STYLE_PLAIN);
	end_line(table);
	screen->lines_since_header = 1;
}

/* Takes the place of the figures from column `first` on, and returns the last that it covers. */
static int add_status(struct table *table, const struct row *row, int first)
{
	const struct column *columns = table->layout.columns;
	int width = columns[first].width;
	int last = first;

	while (last + 1 < table->layout.count && columns[last + 1].rank == RANK_FIGURE)
		width += 1 + columns[++last].width;
	text_repeat(table->out, " ", width - (int)strlen(row->status));
	screen_add_style(table->out, table->screen, STYLE_WARM);
	screen_add_clipped(table->out, table->screen, row->status, width);
	screen_add_style(table->out, table->screen, STYLE_PLAIN);
	return last;
}

static void add_row(struct table *table, const struct row *row)
{
	bool show_status = table->screen->is_terminal && row->reading.status != CPULOAD_OK;

	add_header_if_due(table);
	for (int i = 0; i < table->layout.count; i++) {
		const struct column *column = &table->layout.columns[i];

		text_repeat(table->out, " ", i > 0);
		if (show_status && column->rank == RANK_FIGURE)
			i = add_status(table, row, i);
		else
			cell_add(table->out, table->screen, column, row);
	}
	end_line(table);
}

/* A rule across the table, which stands out with or without colour. Empties `words`. */
static void add_note(struct table *table, struct text *words, enum style style)
{
	struct screen *screen = table->screen;
	const char *rule = style == STYLE_EVENT ? "=" : "-";
	int room = screen->columns - 4;

	add_header_if_due(table);
	screen_add_style(table->out, screen, style);
	text_repeat(table->out, rule, 2);
	text_add_char(table->out, ' ');
	room -= screen_add_clipped(table->out, screen, text_string(words), room);
	text_add_char(table->out, ' ');
	text_repeat(table->out, rule, screen->is_terminal ? room : 2);
	screen_add_style(table->out, screen, STYLE_PLAIN);
	end_line(table);
	text_clear(words);
}

static void add_notes(struct table *table, const struct watch *watch, bool is_first)
{
	static const char *const events[] = {
		[EVENT_APPEARED] = " has appeared",
		[EVENT_RETURNED] = " is back: restored, restarted or replaced",
		[EVENT_REPLACED] = " was restored, restarted or replaced",
	};
	struct text words = {0};

	if (is_first && watch->reading.status == CPULOAD_RESTORED) {
		text_add(&words, "cpuload itself was restored");
		add_note(table, &words, STYLE_EVENT);
	}
	if (watch->event != EVENT_NONE) {
		watch_add_title(&words, watch);
		text_add(&words, events[watch->event]);
		add_note(table, &words, STYLE_EVENT);
	}
	if (watch->newly_described) {
		text_printf(&words, "PID %d, run by %s: %s", watch->pid, text_string(&watch->owner),
			    text_string(&watch->command_line));
		add_note(table, &words, STYLE_PLAIN);
	}
	text_free(&words);
}

void format_table(struct text *out, const struct interval *interval, struct screen *screen)
{
	struct table table = {.out = out, .screen = screen};

	screen_measure(screen);
	layout_choose(&table.layout, interval->options, screen);
	if (options_list_rows(interval->options) && screen->is_terminal && interval->seq > 1) {
		text_add_char(out, '\n');
		screen->lines_since_header = 0;
	}
	for (size_t i = 0; i < interval->row_count; i++) {
		const struct row *row = &interval->rows[i];

		if (i == 0 || row->watch != row[-1].watch)
			add_notes(&table, row->watch, i == 0);
		add_row(&table, row);
	}
}
