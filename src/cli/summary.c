#include "summary.h"

#include <inttypes.h>
#include <string.h>

#include "number.h"

static double seconds(int64_t ns)
{
	return (double)ns / NS_PER_SECOND;
}

static void say_usage(struct text *line, const char *which, double cores, double load)
{
	text_printf(line, "%s %.2f cores", which, cores);
	if (load >= 0)
		text_printf(line, " (%.1f%%)", 100 * load);
}

static void say_figures(struct text *line, const struct tally *tally)
{
	if (!tally->windows) {
		text_add(line, "no good windows");
		return;
	}
	say_usage(line, "mean", average_mean(&tally->cores), average_mean(&tally->load));
	say_usage(line, ", peak", average_peak(&tally->cores), average_peak(&tally->load));
	text_printf(line, " over %" PRId64 " good window%s", tally->windows,
		    tally->windows == 1 ? "" : "s");
}

static void say_throttling(struct text *line, const struct tally *tally)
{
	if (tally->throttled_periods)
		text_printf(line, "throttled in %" PRId64 " of %" PRId64 " quota periods",
			    tally->throttled_periods, tally->periods);
}

static void say_discards(struct text *line, const struct cpuload_sampler *sampler)
{
	struct text causes = {0};
	uint64_t total = 0;

	for (int32_t cause = 0; cpuload_status_name(cause); cause++) {
		uint64_t count = cpuload_discarded_windows(sampler, cause);

		if (count)
			text_printf(&causes, "%s%" PRIu64 " %s", total ? ", " : "", count,
				    cpuload_status_name(cause));
		total += count;
	}
	if (total)
		text_printf(line, "%" PRIu64 " window%s discarded: %s", total,
			    total == 1 ? "" : "s", text_string(&causes));
	else
		text_add(line, "no windows discarded");
	text_free(&causes);
}

static void say_outcome(struct text *line, const struct interval *last)
{
	const struct command *command = last->command;
	double cpu_seconds = last->targets->watches->reading.cpu_seconds;
	int64_t elapsed_ns = interval_command_elapsed_ns(last);

	if (!command->ended)
		return;
	if (command->signal)
		text_printf(line, "killed by signal %d (%s)", command->signal,
			    strsignal(command->signal));
	else
		text_printf(line, "exit status %d", command->exit_status);
	if (cpu_seconds >= 0)
		text_printf(line, ", %.3f CPU seconds", cpu_seconds);
	if (elapsed_ns >= 0)
		text_printf(line, ", %.3f seconds elapsed", seconds(elapsed_ns));
}

static void flush(struct text *out, const struct screen *screen, int indent, struct text *line)
{
	screen_add_paragraph(out, screen, indent, text_string(line));
	text_clear(line);
}

void summary_add(struct text *out, const struct screen *screen, const struct interval *last)
{
	struct text line = {0};

	for (size_t i = 0; i < last->targets->count; i++) {
		const struct watch *watch = &last->targets->watches[i];

		text_add_char(out, '\n');
		text_add(&line, "Summary of ");
		watch_add_title(&line, watch);
		text_add_char(&line, ':');
		flush(out, screen, 0, &line);
		say_outcome(&line, last);
		flush(out, screen, 2, &line);
		say_figures(&line, &watch->tally);
		flush(out, screen, 2, &line);
		say_throttling(&line, &watch->tally);
		flush(out, screen, 2, &line);
		say_discards(&line, watch->sampler);
		flush(out, screen, 2, &line);
	}
	text_free(&line);
}
