#ifndef CLI_PIDFILE_H
#define CLI_PIDFILE_H

#include <stdbool.h>
#include <stdint.h>

struct pidfile {
	int32_t pid;         /* 0 if there is none */
	const char *problem; /* why not */
	bool unwritten;      /* missing or empty, as it is while a service is down or starting */
};

struct pidfile pidfile_read(const char *path);

#endif
