/* The text exposition format, without timestamps, which the textfile collector refuses. */
#include <stdlib.h>
#include <string.h>

#include "escape.h"
#include "fields.h"
#include "formats.h"
#include "message.h"
#include "number.h"

/* Every label but the first, `target`, starts with its comma. */
static void add_label(struct text *out, const char *name, const char *raw)
{
	struct text printable = {0};

	if (!raw || !*raw)
		return;
	escape(&printable, raw, ESCAPE_CONTROLS);
	text_add_char(out, ',');
	text_add(out, name);
	text_add(out, "=\"");
	for (const char *byte = text_string(&printable); *byte; byte++) {
		if (*byte == '"' || *byte == '\\')
			text_add_char(out, '\\');
		text_add_char(out, *byte);
	}
	text_add_char(out, '"');
	text_free(&printable);
}

static void add_number_label(struct text *out, const char *name, int64_t value)
{
	if (value < 0)
		return;
	text_add_char(out, ',');
	text_add(out, name);
	text_add(out, "=\"");
	number_add_scaled(out, (uint64_t)value, 0);
	text_add_char(out, '"');
}

/*
 * Labels that stay the same for as long as the watch lasts, so that a counter stays one series.
 * A service that is found by pidfile or name may change its PID, so it goes by what found it.
 */
static void add_watch_labels(struct text *out, const struct interval *interval,
			     const struct watch *watch)
{
	const struct options *options = interval->options;

	text_add(out, "{target=\"");
	text_add(out, row_target_name(options));
	text_add_char(out, '"');
	add_label(out, "pidfile", options->pidfile);
	add_label(out, "pattern", options->pattern);
	if (options->pattern)
		add_number_label(out, "slot", watch - interval->targets->watches);
	else if (options->cgroup)
		add_label(out, "id", text_string(&watch->cgroup));
	else if (options->pids || options->command)
		add_number_label(out, options_list_rows(options) ? "pid" : "id", watch->pid);
}

/* Built once, for a row's labels are in each of its series. */
static struct text *label_rows(const struct interval *interval)
{
	struct text *labels = make_room(NULL, &(size_t){0}, interval->row_count, sizeof(*labels));

	for (size_t i = 0; i < interval->row_count; i++) {
		labels[i] = (struct text){0};
		add_watch_labels(&labels[i], interval, interval->rows[i].watch);
		if (options_list_rows(interval->options))
			add_number_label(&labels[i], "id", interval->rows[i].id);
	}
	return labels;
}

static void add_family(struct text *out, const char *metric, const char *help)
{
	const char *suffix = strrchr(metric, '_');
	bool is_counter = suffix && strcmp(suffix, "_total") == 0;

	text_printf(out, "# HELP cpuload_%s %s\n# TYPE cpuload_%s %s\n", metric, help, metric,
		    is_counter ? "counter" : "gauge");
}

static void add_field(struct text *out, const struct interval *interval, const struct text *labels,
		      const struct field *field)
{
	struct text value = {0};
	bool introduced = false;

	for (size_t i = 0; i < interval->row_count; i++) {
		text_clear(&value);
		if (!field_add_number(&value, field, &interval->rows[i]))
			continue;
		if (!introduced)
			add_family(out, field->metric, field->help);
		introduced = true;
		text_add(out, "cpuload_");
		text_add(out, field->metric);
		text_add(out, text_string(&labels[i]));
		text_add(out, "} ");
		text_add(out, text_string(&value));
		text_add_char(out, '\n');
	}
	text_free(&value);
}

static void add_info(struct text *out, const struct interval *interval, const struct text *labels)
{
	add_family(out, "target_info", "The status of the last window, and what may change.");
	for (size_t i = 0; i < interval->row_count; i++) {
		const struct row *row = &interval->rows[i];

		text_add(out, "cpuload_target_info");
		text_add(out, text_string(&labels[i]));
		if (interval->options->pidfile || interval->options->pattern)
			add_number_label(out, "pid", row->pid);
		add_label(out, "name", row->name);
		add_label(out, "status", row->status);
		add_label(out, "limit", row->limit);
		add_label(out, "limit_cgroup", row->limit_cgroup);
		text_add(out, "} 1\n");
	}
}

/* Every cause is there from the start: increase() misses the first step of a new series. */
static void add_discarded_windows(struct text *out, const struct interval *interval)
{
	struct text labels = {0};

	add_family(out, "discarded_windows_total", "Windows that gave no figure, by cause.");
	for (size_t i = 0; i < interval->targets->count; i++) {
		const struct watch *watch = &interval->targets->watches[i];

		text_set(&labels, "cpuload_discarded_windows_total");
		add_watch_labels(&labels, interval, watch);
		text_add(&labels, ",cause=\"");
		for (int32_t cause = CPULOAD_RESTORED; cpuload_status_name(cause); cause++) {
			text_add(out, text_string(&labels));
			text_add(out, cpuload_status_name(cause));
			text_add(out, "\"} ");
			number_add_scaled(out, cpuload_discarded_windows(watch->sampler, cause), 0);
			text_add_char(out, '\n');
		}
	}
	text_free(&labels);
}

static double discarded_seconds(const struct interval *interval, const struct watch *watch)
{
	(void)interval;
	return (double)cpuload_discarded_ns(watch->sampler) / NS_PER_SECOND;
}

static double sample_time(const struct interval *interval, const struct watch *watch)
{
	(void)watch;
	return (double)interval->time_ns / NS_PER_SECOND;
}

static void add_per_watch(struct text *out, const struct interval *interval, const char *metric,
			  const char *help,
			  double (*value)(const struct interval *, const struct watch *))
{
	add_family(out, metric, help);
	for (size_t i = 0; i < interval->targets->count; i++) {
		text_add(out, "cpuload_");
		text_add(out, metric);
		add_watch_labels(out, interval, &interval->targets->watches[i]);
		text_add(out, "} ");
		number_add_precise(out, value(interval, &interval->targets->watches[i]));
		text_add_char(out, '\n');
	}
}

void format_prometheus(struct text *out, const struct interval *interval)
{
	unsigned int groups = field_groups(interval->options);
	struct text *labels = label_rows(interval);

	add_info(out, interval, labels);
	for (const struct field *field = NULL; (field = field_next(field, groups));)
		if (field->metric)
			add_field(out, interval, labels, field);
	add_discarded_windows(out, interval);
	add_per_watch(out, interval, "discarded_seconds_total",
		      "Length of the windows that gave no figure.", discarded_seconds);
	add_per_watch(out, interval, "last_sample_timestamp_seconds",
		      "When the last window ended, in Unix time.", sample_time);
	/* In a stream, this parts one interval from the next. */
	text_add_char(out, '\n');
	for (size_t i = 0; i < interval->row_count; i++)
		text_free(&labels[i]);
	free(labels);
}
