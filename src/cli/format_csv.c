/* A header, then one row a line. */
#include <string.h>

#include "escape.h"
#include "fields.h"
#include "formats.h"

/* Text that a spreadsheet would run as a formula gets its mark for "this is text". */
static void add_cell(struct text *out, struct text *printable, const char *raw)
{
	text_clear(printable);
	if (strspn(raw + strspn(raw, " "), "=+-@"))
		text_add_char(printable, '\'');
	escape(printable, raw, ESCAPE_CONTROLS);

	const char *text = text_string(printable);

	/* Spreadsheets in many locales also split at a semicolon. */
	if (!strpbrk(text, "\",; ")) {
		text_add(out, text);
		return;
	}
	text_add_char(out, '"');
	for (; *text; text++) {
		if (*text == '"')
			text_add_char(out, '"');
		text_add_char(out, *text);
	}
	text_add_char(out, '"');
}

/* Without a row, the header. */
static void add_line(struct text *out, struct text *scratch, const struct row *row,
		     unsigned int groups)
{
	for (const struct field *field = field_next(NULL, groups); field;) {
		const char *text = row ? field_text(field, row) : field->name;

		if (text)
			add_cell(out, scratch, text);
		else
			field_add_number(out, field, row);
		field = field_next(field, groups);
		text_add_char(out, field ? ',' : '\n');
	}
}

void format_csv(struct text *out, const struct interval *interval)
{
	unsigned int groups = field_groups(interval->options);
	struct text scratch = {0};

	if (interval->seq == 1)
		add_line(out, &scratch, NULL, groups);
	for (size_t i = 0; i < interval->row_count; i++)
		add_line(out, &scratch, &interval->rows[i], groups);
	text_free(&scratch);
}
