/* The stable fields that JSON, CSV and Prometheus share. docs/command.md describes each. */
#ifndef CLI_FIELDS_H
#define CLI_FIELDS_H

#include "rows.h"

enum field_type {
	FIELD_REAL,    /* double */
	FIELD_COUNT,   /* int64_t */
	FIELD_SECONDS, /* int64_t nanoseconds, printed as seconds */
	FIELD_TIME,    /* the same, to the microsecond */
	FIELD_TEXT,    /* const char * */
	FIELD_NAME,    /* char[] */
	FIELD_ID,      /* a count, or text */
};

struct field {
	const char *name;
	enum field_type type;
	unsigned int groups;
	size_t offset;      /* in struct row */
	const char *metric; /* after "cpuload_"; NULL for what Prometheus has as a label */
	const char *help;
};

/* The field after `previous` (the first, after NULL) among those that this run has, or NULL. */
const struct field *field_next(const struct field *previous, unsigned int groups);
unsigned int field_groups(const struct options *options);

/* NULL if the value is a number, or unavailable. Not escaped. */
const char *field_text(const struct field *field, const struct row *row);
/* Returns false, and adds nothing, if the value is text or unavailable. */
bool field_add_number(struct text *out, const struct field *field, const struct row *row);

#endif
