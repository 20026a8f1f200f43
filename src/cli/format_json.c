/*
 * One object a line. json-c quotes the text; a tree of its objects for each flat row would cost
 * several times the sample.
 */
#include <json.h>
#include <stdlib.h>

#include "escape.h"
#include "fields.h"
#include "formats.h"
#include "message.h"

struct quoter {
	struct json_object *string;
	struct text utf8;
};

static void add_string(struct text *out, struct quoter *quoter, const char *raw)
{
	const char *quoted = NULL;

	text_clear(&quoter->utf8);
	escape(&quoter->utf8, raw, ESCAPE_FOR_JSON);
	if (json_object_set_string(quoter->string, text_string(&quoter->utf8)))
		quoted = json_object_to_json_string_ext(quoter->string,
							JSON_C_TO_STRING_NOSLASHESCAPE);
	if (!quoted)
		fail(EXIT_FAILURE, "out of memory");
	text_add(out, quoted);
}

static void add_object(struct text *out, struct quoter *quoter, const struct row *row,
		       unsigned int groups)
{
	const char *opening = "{\"";

	for (const struct field *field = NULL; (field = field_next(field, groups));) {
		const char *text = field_text(field, row);

		text_add(out, opening);
		text_add(out, field->name);
		text_add(out, "\":");
		if (text)
			add_string(out, quoter, text);
		else if (!field_add_number(out, field, row))
			text_add(out, "null");
		opening = ",\"";
	}
	text_add(out, "}\n");
}

void format_json(struct text *out, const struct interval *interval)
{
	struct quoter quoter = {.string = json_object_new_string("")};
	unsigned int groups = field_groups(interval->options);

	for (size_t i = 0; i < interval->row_count; i++)
		add_object(out, &quoter, &interval->rows[i], groups);
	json_object_put(quoter.string);
	text_free(&quoter.utf8);
}
