/* Turns the command line into watches, and keeps them aimed at a service that is followed. */
#ifndef CLI_TARGETS_H
#define CLI_TARGETS_H

#include "watch.h"

struct targets {
	const struct options *options;
	struct watch *watches;
	size_t count;
	size_t room;
	struct text pidfile; /* with the root in front */
	struct finder *finder;
};

/* Takes the baselines, or exits and says why it cannot. `command` is the PID of -- COMMAND. */
void targets_open(struct targets *targets, const struct options *options, int32_t command);
void targets_close(struct targets *targets);
void targets_sample(struct targets *targets);
/* Says on standard error which watches the last round ended, and which it could not read. */
void targets_report_trouble(const struct targets *targets);
bool targets_ended(const struct targets *targets);

#endif
