/* One target: its sampler, and what is remembered about it from one interval to the next. */
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "options.h"
#include "tally.h"
#include "text.h"

enum { NAME_SIZE = 64 };

/* What the last sample brought that deserves a line of its own. */
enum event { EVENT_NONE, EVENT_APPEARED, EVENT_RETURNED, EVENT_REPLACED };

struct watch {
	const struct options *options;
	struct cpuload_sampler *sampler;
	int32_t pid; /* 0 for a target that is no process, or has never been found */
	bool aimed;  /* the sampler reads `pid`, not nobody */
	struct cpuload_reading reading;
	enum event event;
	bool was_seen;
	bool news; /* the status differs from the one before */
	bool ended;

	/* The last that were known. */
	char name[NAME_SIZE];
	struct text cgroup;
	struct text limit_cgroup;
	struct cpuload_reading limits;

	/* From --name. */
	struct text owner;
	struct text command_line;
	bool description_due;
	bool newly_described; /* in the last interval */

	struct tally tally;
};

/* Takes the baseline, whose status is then in watch->reading. */
void watch_open(struct watch *watch, const struct options *options, int32_t pid);
void watch_close(struct watch *watch);
void watch_sample(struct watch *watch);
/* For --follow: from now on the service is this process, or with 0, none. */
void watch_aim(struct watch *watch, int32_t pid);

/* The last sample found the target, whether or not it gave a figure. */
bool watch_is_present(const struct watch *watch);
/* Such as "PID 12 (nginx)". Not escaped. */
void watch_add_title(struct text *out, const struct watch *watch);
/* One line with the last sample's status, and the path and errno behind it. */
void watch_complain(const struct watch *watch, const char *lead);

#endif
