#include "targets.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "finder.h"
#include "message.h"
#include "pidfile.h"

static struct watch *add_watch(struct targets *targets, int32_t pid)
{
	targets->watches = make_room(targets->watches, &targets->room, targets->count + 1,
				     sizeof(*targets->watches));
	watch_open(&targets->watches[targets->count], targets->options, pid);
	return &targets->watches[targets->count++];
}

/* A target that is there, but whose figure this system cannot give, gets rows that say so. */
static bool can_start(const struct watch *watch)
{
	switch (watch->reading.status) {
	case CPULOAD_EXITED:
		return watch->options->follow;
	case CPULOAD_CGROUP_MISMATCH:
		return true;
	case CPULOAD_UNSUPPORTED:
		return !watch->reading.error_number;
	default:
		return watch_is_present(watch);
	}
}

static void start_watch(struct targets *targets, int32_t pid)
{
	const struct watch *watch = add_watch(targets, pid);

	if (!can_start(watch)) {
		watch_complain(watch, "cannot watch");
		exit(EXIT_FAILURE);
	}
	if (watch->reading.status > CPULOAD_EXITED)
		watch_complain(watch, "no figure for");
}

static int by_value(const void *left, const void *right)
{
	return *(const int32_t *)left - *(const int32_t *)right;
}

/* A PID that is given twice has one row. */
static void start_pids(struct targets *targets, const int32_t *pids, size_t count)
{
	void *seen = NULL;

	for (size_t i = 0; i < count; i++) {
		const int32_t *const *first = tsearch(&pids[i], &seen, by_value);

		if (!first || *first == &pids[i])
			start_watch(targets, pids[i]);
	}
	for (size_t i = 0; i < count; i++)
		tdelete(&pids[i], &seen, by_value);
}

static void start_pidfile(struct targets *targets)
{
	const struct options *options = targets->options;

	if (options->root)
		text_printf(&targets->pidfile, *options->pidfile == '/' ? "%s" : "%s/",
			    options->root);
	text_add(&targets->pidfile, options->pidfile);

	struct pidfile pidfile = pidfile_read(text_string(&targets->pidfile));

	if (!pidfile.pid && !(pidfile.unwritten && options->follow))
		fail(EXIT_FAILURE, "cannot read a PID from %s: %s", text_string(&targets->pidfile),
		     pidfile.problem);
	start_watch(targets, pidfile.pid);
}

/* After "replaced", the PID may belong to a stranger. */
static bool needs_search(const struct watch *watch)
{
	return !watch_is_present(watch) || watch->reading.status == CPULOAD_REPLACED ||
	       watch->reading.status == CPULOAD_RESTORED;
}

static void claim(struct targets *targets, struct watch *watch, struct match *match)
{
	match->claimed = true;
	if (watch->owner.length && watch->aimed && !needs_search(watch))
		return;

	struct description description = finder_describe(targets->finder, match->pid);

	watch->description_due =
		*description.owner &&
		(!watch->owner.length || watch->pid != match->pid ||
		 strcmp(description.command_line, text_string(&watch->command_line)) != 0);
	text_set(&watch->owner, description.owner);
	text_set(&watch->command_line, description.command_line);
	watch_aim(watch, match->pid);
}

static void add_match(struct targets *targets, struct match *match)
{
	struct watch *watch = add_watch(targets, match->pid);

	if (watch->reading.status != CPULOAD_EXITED)
		claim(targets, watch, match);
	else
		watch_close(&targets->watches[--targets->count]);
}

static void start_matches(struct targets *targets)
{
	const struct options *options = targets->options;
	size_t count;

	targets->finder = finder_new(options->pattern, options->match_command_line);

	struct match *matches = finder_search(targets->finder, &count);

	for (size_t i = 0; i < count; i++)
		add_match(targets, &matches[i]);
	if (targets->count)
		return;
	if (!options->follow)
		fail(EXIT_FAILURE, "no process has a %s that matches '%s'",
		     options->match_command_line ? "command line" : "name", options->pattern);
	start_watch(targets, 0);
}

/* Otherwise a mistyped root would look like a process that is away. */
static void check_root(const char *root)
{
	struct text proc = {0};
	struct stat folder;

	text_printf(&proc, "%s/proc/.", root);
	if (stat(text_string(&proc), &folder) < 0)
		fail(EXIT_FAILURE, "cannot use the root %s: %s/proc: %s", root, root,
		     strerror(errno));
	text_free(&proc);
}

void targets_open(struct targets *targets, const struct options *options, int32_t command)
{
	*targets = (struct targets){.options = options};
	if (options->root)
		check_root(options->root);
	if (options->pids)
		start_pids(targets, options->pids, options->pid_count);
	else if (options->pidfile)
		start_pidfile(targets);
	else if (options->pattern)
		start_matches(targets);
	else
		start_watch(targets, command);
}

void targets_close(struct targets *targets)
{
	for (size_t i = 0; i < targets->count; i++)
		watch_close(&targets->watches[i]);
	free(targets->watches);
	text_free(&targets->pidfile);
	finder_free(targets->finder);
}

/* A service that removes its pidfile while it shuts down is still the service. */
static void follow_pidfile(struct targets *targets)
{
	struct pidfile pidfile = pidfile_read(text_string(&targets->pidfile));

	if (pidfile.pid)
		watch_aim(targets->watches, pidfile.pid);
	else if (!watch_is_present(targets->watches))
		watch_aim(targets->watches, 0);
}

/*
 * A search reads every process, so there is one only while a process is away. New matches take
 * the places of those that left, and so carry their totals on; the rest get places of their own.
 */
static void follow_matches(struct targets *targets)
{
	bool needed = false;
	size_t count;
	size_t place = 0;

	for (size_t i = 0; i < targets->count; i++)
		needed |= needs_search(&targets->watches[i]);
	if (!needed)
		return;

	struct match *matches = finder_search(targets->finder, &count);

	for (size_t i = 0; i < targets->count; i++) {
		struct watch *watch = &targets->watches[i];
		struct match *match = finder_match_of(targets->finder, watch->pid);

		if (match)
			claim(targets, watch, match);
		else if (needs_search(watch))
			watch_aim(watch, 0);
	}
	for (size_t i = 0; i < count; i++) {
		if (matches[i].claimed)
			continue;
		while (place < targets->count && targets->watches[place].aimed)
			place++;
		if (place == targets->count)
			add_match(targets, &matches[i]);
		else
			claim(targets, &targets->watches[place], &matches[i]);
	}
}

void targets_sample(struct targets *targets)
{
	size_t established = targets->count;

	if (targets->options->follow && targets->options->pidfile)
		follow_pidfile(targets);
	if (targets->options->follow && targets->finder)
		follow_matches(targets);
	/* Watches that were just added have only now taken their baseline. */
	for (size_t i = 0; i < established; i++)
		watch_sample(&targets->watches[i]);
}

static void report_end(const struct watch *watch)
{
	struct text title = {0};

	watch_add_title(&title, watch);
	complain("the watch of %s ends: %s (--follow would carry on)", text_string(&title),
		 watch->reading.status == CPULOAD_REPLACED
			 ? "it was restored, or replaced by another process"
			 : "it has exited or was checkpointed");
	text_free(&title);
}

void targets_report_trouble(const struct targets *targets)
{
	for (size_t i = 0; i < targets->count; i++) {
		const struct watch *watch = &targets->watches[i];

		if (watch->news && watch->ended)
			report_end(watch);
		else if (watch->news && watch->reading.status > CPULOAD_EXITED)
			watch_complain(watch, "no figure for");
	}
}

bool targets_ended(const struct targets *targets)
{
	for (size_t i = 0; i < targets->count; i++)
		if (!targets->watches[i].ended)
			return false;
	return true;
}
