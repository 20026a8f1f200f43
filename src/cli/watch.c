#include "watch.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "message.h"

/* PIDs lie below this. A sampler aimed at it counts the intervals in which a service is away. */
enum { NOBODY = 4 * 1024 * 1024 };

static uint32_t sampler_flags(const struct options *options)
{
	uint32_t follow = options->follow ? CPULOAD_FOLLOW : 0;
	/* With --top, limits are read for the rows that are shown. */
	uint32_t limits = options->top && !options->explain ? CPULOAD_CORES_ONLY : 0;

	switch (options->target) {
	case CPULOAD_TARGET_SYSTEM:
	case CPULOAD_TARGET_CPUS:
		return CPULOAD_WITH_SPLIT | CPULOAD_WITH_PRESSURE;
	case CPULOAD_TARGET_CGROUP:
		return CPULOAD_WITH_SPLIT | CPULOAD_WITH_PRESSURE | CPULOAD_WITH_THROTTLING |
		       CPULOAD_FOLLOW;
	case CPULOAD_TARGET_PROCESSES:
		return limits;
	case CPULOAD_TARGET_THREADS:
		return follow | limits | CPULOAD_WITH_THROTTLING;
	default:
		return follow | CPULOAD_WITH_THROTTLING |
		       (options->metrics ? CPULOAD_WITH_METRICS | CPULOAD_WITH_SPLIT : 0);
	}
}

bool watch_is_present(const struct watch *watch)
{
	return !watch->ended && watch->reading.status < CPULOAD_CHECKPOINTING;
}

/* The name is read each time, because an exec changes it and nothing else. */
static void remember(struct watch *watch)
{
	char name[NAME_SIZE];

	watch->was_seen = true;
	if (watch->reading.capacity >= 0) {
		watch->limits = watch->reading;
		text_set(&watch->limit_cgroup, cpuload_limit_path(watch->sampler));
	}
	if (*cpuload_cgroup_path(watch->sampler))
		text_set(&watch->cgroup, cpuload_cgroup_path(watch->sampler));
	if (options_name_processes(watch->options) &&
	    cpuload_name(watch->sampler, 0, name, sizeof(name)) == CPULOAD_OK)
		memcpy(watch->name, name, sizeof(name));
}

/* A folder may be named from the current one, or through a link such as /sys/fs/cgroup/cpu. */
static void name_cgroup(struct text *name, const struct options *options)
{
	char folder[PATH_MAX];

	text_printf(name, "%s/cgroup.procs", options->cgroup);
	if (!options->root && access(text_string(name), F_OK) == 0 &&
	    realpath(options->cgroup, folder))
		text_set(name, folder);
	else
		text_set(name, options->cgroup);
}

static void create_sampler(struct watch *watch)
{
	const struct options *options = watch->options;
	struct cpuload_config config = {
		.size = sizeof(config),
		.target = options->target,
		.flags = sampler_flags(options),
		.pid = !watch->pid && options_name_processes(options) ? NOBODY : watch->pid,
		.cgroup = options->cgroup ? text_string(&watch->cgroup) : NULL,
		.root = options->root,
	};
	int32_t status = cpuload_sampler_new(&config, &watch->sampler);

	if (status == CPULOAD_INVALID_ARGUMENT && options->cgroup)
		fail(EXIT_USAGE, "--cgroup needs a path without '..', not '%s'", options->cgroup);
	if (status == CPULOAD_TOO_LARGE)
		fail(EXIT_USAGE, "the path given to --cgroup or --root is too long");
	if (status != CPULOAD_OK)
		fail(EXIT_FAILURE, "cannot start: %s", cpuload_status_text(status));
}

void watch_open(struct watch *watch, const struct options *options, int32_t pid)
{
	*watch = (struct watch){.options = options,
				.pid = pid,
				.aimed = pid != 0,
				.reading.size = sizeof(watch->reading)};
	if (options->cgroup)
		name_cgroup(&watch->cgroup, options);
	if (options->command) {
		const char *slash = strrchr(options->command[0], '/');

		strncat(watch->name, slash ? slash + 1 : options->command[0], NAME_SIZE - 1);
	}
	create_sampler(watch);
	cpuload_sample(watch->sampler, &watch->reading);
	if (watch_is_present(watch))
		remember(watch);
}

void watch_close(struct watch *watch)
{
	cpuload_sampler_free(watch->sampler);
	text_free(&watch->cgroup);
	text_free(&watch->limit_cgroup);
	text_free(&watch->owner);
	text_free(&watch->command_line);
}

void watch_aim(struct watch *watch, int32_t pid)
{
	if (pid == (watch->aimed ? watch->pid : 0))
		return;
	cpuload_sampler_set_pid(watch->sampler, pid ? pid : NOBODY);
	watch->aimed = pid != 0;
	if (pid)
		watch->pid = pid;
}

static enum event event_since(const struct watch *watch, int32_t earlier_status, bool was_seen)
{
	if (!watch_is_present(watch))
		return EVENT_NONE;
	if (earlier_status == CPULOAD_EXITED)
		return was_seen ? EVENT_RETURNED : EVENT_APPEARED;
	return watch->reading.status == CPULOAD_REPLACED ? EVENT_REPLACED : EVENT_NONE;
}

void watch_sample(struct watch *watch)
{
	const struct options *options = watch->options;
	int32_t earlier_status = watch->reading.status;
	bool was_seen = watch->was_seen;
	int32_t status = cpuload_sample(watch->sampler, &watch->reading);
	bool gone = status == CPULOAD_EXITED || status == CPULOAD_REPLACED ||
		    status == CPULOAD_NOT_A_PROCESS;

	watch->news = !watch->ended && status != earlier_status;
	if (gone && options_name_processes(options) && !options->follow)
		watch->ended = true;
	if (watch_is_present(watch))
		remember(watch);
	watch->newly_described = watch->description_due;
	watch->description_due = false;
	watch->event = event_since(watch, earlier_status, was_seen);
	tally_add(&watch->tally, &watch->reading);
}

void watch_add_title(struct text *out, const struct watch *watch)
{
	const struct options *options = watch->options;

	if (options->cgroup) {
		text_printf(out, "cgroup %s", text_string(&watch->cgroup));
	} else if (watch->pid) {
		text_printf(out, "%sPID %d",
			    options->target == CPULOAD_TARGET_TREE || options->command
				    ? "the tree of "
				    : "",
			    watch->pid);
		if (*watch->name)
			text_printf(out, " (%s)", watch->name);
	} else if (options_name_processes(options)) {
		text_add(out, options->pidfile ? options->pidfile : options->pattern);
	} else {
		text_add(out, options->target == CPULOAD_TARGET_PROCESSES ? "all processes"
									  : "the system");
	}
}

void watch_complain(const struct watch *watch, const char *lead)
{
	const char *path = cpuload_failed_path(watch->sampler);
	struct text line = {0};

	watch_add_title(&line, watch);
	text_printf(&line, ": %s", cpuload_status_text(watch->reading.status));
	if (*path && watch->reading.error_number)
		text_printf(&line, " (%s: %s)", path, strerror(watch->reading.error_number));
	else if (*path)
		text_printf(&line, " (%s)", path);
	complain("%s %s", lead, text_string(&line));
	text_free(&line);
}
