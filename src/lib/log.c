#include "log.h"

#include "cancellation.h"
#include "gate.h"
#include "kernel/clock.h"
#include "units.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int cl_log_level;

static void log_to_stderr(void *data, int32_t level, int64_t time_ns, const char *message)
{
	(void)data;
	(void)fprintf(stderr, "cpuload %" PRId64 ".%09" PRId64 " %s: %s\n", time_ns / NS_PER_SECOND,
		      time_ns % NS_PER_SECOND, level == CPULOAD_LOG_TRACE ? "trace" : "debug",
		      message);
}

static cpuload_log_fn log_callback = log_to_stderr;
static void *log_data;

void cl_log(int level, const char *format, ...)
{
	char message[1024];
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);

	/* A cgroup's name may hold a terminal escape. */
	for (char *byte = message; *byte; byte++)
		if ((unsigned char)*byte < ' ' || *byte == '\x7f')
			*byte = '?';

	int cancellation = hold_cancellation();
	log_callback(log_data, level, cl_clock_ns(CLOCK_REALTIME), message);
	release_cancellation(cancellation);
}

void cpuload_set_log(int32_t level, cpuload_log_fn callback, void *data)
{
	cl_gate_close();
	cl_log_level = level;
	log_callback = callback ? callback : log_to_stderr;
	log_data = data;
	cl_gate_open();
}

__attribute__((constructor)) static void obey_environment(void)
{
	const char *level = secure_getenv("CPULOAD_LOG");

	if (level && !strcmp(level, "debug"))
		cl_log_level = CPULOAD_LOG_DEBUG;
	else if (level && !strcmp(level, "trace"))
		cl_log_level = CPULOAD_LOG_TRACE;
}
