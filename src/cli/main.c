/* The loop: sleep, sample, print. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cadence.h"
#include "formats.h"
#include "help.h"
#include "output.h"
#include "signals.h"
#include "summary.h"

struct run {
	struct options options;
	struct command command;
	struct targets targets;
	struct interval interval;
	struct cadence cadence;
	struct output output;
	struct screen screen;
	struct text text;
};

static void start(struct run *run)
{
	const struct options *options = &run->options;

	/* A command keeps its standard output to itself. */
	if (!options->output)
		output_use_stream(&run->output, options->command ? STDERR_FILENO : STDOUT_FILENO);
	else if (strcmp(options->output, "-") == 0)
		output_use_stream(&run->output, STDOUT_FILENO);
	else
		output_use_file(&run->output, options->output,
				options->format == FORMAT_PROMETHEUS);
	screen_open(&run->screen, run->output.fd);
	/* The fork comes first, so that the command inherits signals as cpuload found them. */
	if (options->command)
		command_prepare(&run->command, options->command);
	signals_catch(run->command.pid);
	targets_open(&run->targets, options, run->command.pid);
	cadence_start(&run->cadence, options->interval_ns);
	if (options->command)
		command_release(&run->command);
	run->interval = (struct interval){
		.options = options, .targets = &run->targets, .command = &run->command};
}

/* Returns false if the run is to end without another interval. */
static bool await_interval(struct run *run)
{
	struct output *output = &run->output;

	for (;;) {
		int pipe = output->is_pipe && output->state == OUTPUT_OPEN ? output->fd : -1;

		switch (signals_sleep(cadence_remaining_ns(&run->cadence), pipe)) {
		case WAKEUP_TIME:
			return true;
		case WAKEUP_STOP:
			return false;
		case WAKEUP_CHILD:
			if (command_reap(&run->command))
				return true;
			break;
		case WAKEUP_HANGUP:
			output->state = OUTPUT_ABANDONED;
			if (!run->options.command)
				return false;
			break;
		case WAKEUP_OTHER:
			break;
		}
		/* Children that exit without a pause must not put the interval off. */
		if (!cadence_remaining_ns(&run->cadence))
			return true;
	}
}

static void print_interval(struct run *run)
{
	text_clear(&run->text);
	switch (run->options.format) {
	case FORMAT_TABLE:
		format_table(&run->text, &run->interval, &run->screen);
		break;
	case FORMAT_JSON:
		format_json(&run->text, &run->interval);
		break;
	case FORMAT_CSV:
		format_csv(&run->text, &run->interval);
		break;
	case FORMAT_PROMETHEUS:
		format_prometheus(&run->text, &run->interval);
		break;
	}
	output_write(&run->output, &run->text);
}

/* A command is waited for, whatever becomes of its rows. */
static bool is_over(const struct run *run)
{
	if (run->options.command)
		return run->command.ended;
	return run->interval.seq == run->options.count || run->output.state != OUTPUT_OPEN ||
	       targets_ended(&run->targets);
}

static void loop(struct run *run)
{
	while (await_interval(run)) {
		interval_take(&run->interval);
		if (!run->options.count || run->interval.seq <= run->options.count)
			print_interval(run);
		targets_report_trouble(&run->targets);
		if (is_over(run))
			return;
		cadence_advance(&run->cadence);
	}
}

/* Words for people close a table. They never share a stream with rows for machines. */
static void print_closing(struct run *run)
{
	const struct options *options = &run->options;
	bool is_table = options->format == FORMAT_TABLE;
	bool summarize = is_table || (options->command && run->output.fd != STDERR_FILENO);
	struct output errors;
	struct output *output = is_table ? &run->output : &errors;

	if (!summarize && !options->explain)
		return;
	if (!is_table) {
		output_use_stream(&errors, STDERR_FILENO);
		screen_open(&run->screen, STDERR_FILENO);
	}
	text_clear(&run->text);
	if (summarize)
		summary_add(&run->text, &run->screen, &run->interval);
	if (options->explain)
		explanation_add(&run->text, &run->screen, &run->targets);
	output_write(output, &run->text);
}

static void watch_targets(struct run *run)
{
	start(run);
	loop(run);
	print_closing(run);
	interval_free(&run->interval);
	targets_close(&run->targets);
}

static void print_about(struct run *run)
{
	if (run->options.action == ACTION_HELP)
		text_add(&run->text, help_text);
	else
		text_printf(&run->text, "cpuload %s\n", cpuload_version());
	output_use_stream(&run->output, STDOUT_FILENO);
	output_write(&run->output, &run->text);
}

int main(int argc, char **argv)
{
	/* Static, so that what an early exit leaves is still reachable, and not a leak. */
	static struct run run;

	options_parse(&run.options, argc, argv);
	if (run.options.action == ACTION_WATCH)
		watch_targets(&run);
	else
		print_about(&run);
	output_close(&run.output);
	text_free(&run.text);
	options_free(&run.options);
	if (run.command.exit_status)
		return run.command.exit_status;
	return run.output.state == OUTPUT_FAILED ? EXIT_FAILURE : EXIT_SUCCESS;
}
