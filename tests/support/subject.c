/*
 * A user of the library that does as it is told. Each line of standard input is a command with up
 * to three numbers and a path, and gets one line of JSON. subject.py is the other end.
 */
#include <cpuload.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loop.h"
#include "seam.h"
#include "work.h"

enum { MAX_SAMPLERS = 64, MAX_LINE = 8192 };

struct command {
	char line[MAX_LINE];
	const char *name;
	long numbers[3];
	const char *path;
};

static struct cpuload_sampler *samplers[MAX_SAMPLERS];
static int sampler_count;

static void serve(void);

#define REAL(field) printf(",\"" #field "\":%.17g", reading->field)
#define WHOLE(field) printf(",\"" #field "\":%" PRId64, (int64_t)reading->field)

static void print_fields(const struct cpuload_reading *reading)
{
	printf("\"status\":\"%s\",\"limit_status\":\"%s\"", cpuload_status_name(reading->status),
	       cpuload_status_name(reading->limit_status));
	REAL(load);
	REAL(cores);
	REAL(capacity);
	REAL(cpu_seconds);
	WHOLE(window_ns);
	WHOLE(id);
	WHOLE(error_number);
	WHOLE(limit);
	REAL(quota);
	REAL(throttled);
	WHOLE(periods);
	WHOLE(throttled_periods);
	WHOLE(throttled_ns);
	REAL(throttled_seconds);
	REAL(pressure_some);
	REAL(pressure_full);
	WHOLE(threads);
	WHOLE(open_descriptors);
	WHOLE(minor_faults);
	WHOLE(voluntary_switches);
	WHOLE(read_bytes);
	WHOLE(written_bytes);
	WHOLE(run_queue_wait_ns);
}

static void sample(struct cpuload_sampler *sampler)
{
	struct cpuload_reading reading = {.size = sizeof(reading)};

	cpuload_sample(sampler, &reading);
	seam_pause_at(0, NULL);
	printf("{");
	print_fields(&reading);
	printf(",\"failed_path\":\"%s\",\"limit_path\":\"%s\",\"cgroup_path\":\"%s\",\"rows\":[",
	       cpuload_failed_path(sampler), cpuload_limit_path(sampler),
	       cpuload_cgroup_path(sampler));
	for (uint32_t i = 0; i < cpuload_row_count(sampler); i++) {
		cpuload_row(sampler, i, &reading);
		printf("%s{", i ? "," : "");
		print_fields(&reading);
		printf("}");
	}
	printf("]}");
}

static int add_sampler(const struct command *command)
{
	struct cpuload_config config = {
		.size = sizeof(config),
		.target = command->numbers[0],
		.flags = command->numbers[1],
		.pid = command->numbers[2],
		.cgroup = command->path,
	};

	require(sampler_count < MAX_SAMPLERS &&
			cpuload_sampler_new(&config, &samplers[sampler_count]) == CPULOAD_OK,
		"cpuload_sampler_new");
	return sampler_count++;
}

static void answer_paused(const char *call)
{
	printf("{\"paused\":\"%s\"}\n", call);
	serve();
}

static int is(const struct command *command, const char *name)
{
	return strcmp(command->name, name) == 0;
}

static void act(const struct command *command)
{
	long number = command->numbers[0];

	if (is(command, "burn"))
		burn_us(number);
	else if (is(command, "touch_pages"))
		touch_pages(number);
	else if (is(command, "before_checkpoint"))
		cpuload_before_checkpoint();
	else if (is(command, "after_restore"))
		cpuload_after_restore();
	else if (is(command, "pause_at"))
		seam_pause_at(number, answer_paused);
	else if (is(command, "loop_prepare"))
		loop_prepare(command->path);
	else if (is(command, "loop_start"))
		loop_start(samplers[number], number, command->numbers[1], command->numbers[2],
			   command->path);
	else
		require(is(command, "ping"), command->name);
	printf("null");
}

static void answer(const struct command *command)
{
	long number = command->numbers[0];

	if (is(command, "new"))
		printf("%d", add_sampler(command));
	else if (is(command, "sample"))
		sample(samplers[number]);
	else if (is(command, "reset"))
		printf("\"%s\"", cpuload_status_name(cpuload_sampler_reset(samplers[number])));
	else if (is(command, "discarded"))
		printf("%" PRIu64,
		       cpuload_discarded_windows(samplers[number], command->numbers[1]));
	else if (is(command, "process"))
		printf("%.17g", cpuload_process());
	else if (is(command, "system"))
		printf("%.17g", cpuload_system());
	else if (is(command, "container"))
		printf("%.17g", cpuload_container());
	else if (is(command, "environment"))
		printf("%.17g", cpuload_environment());
	else if (is(command, "process_time_ns"))
		printf("%" PRId64, cpuload_process_time_ns());
	else if (is(command, "thread"))
		printf("%d", start_working_thread(number));
	else if (is(command, "child"))
		printf("%d", start_working_child(number));
	else
		act(command);
	printf("\n");
}

static int read_command(struct command *command)
{
	char *rest;

	if (!fgets(command->line, sizeof(command->line), stdin))
		return 0;
	command->name = strtok_r(command->line, " \n", &rest);
	for (int i = 0; i < 3; i++)
		command->numbers[i] = strtol(rest, &rest, 10);
	command->path = strtok_r(NULL, " \n", &rest);
	return command->name != NULL;
}

/* Also runs inside a paused sample, until "resume". */
static void serve(void)
{
	struct command command;

	while (read_command(&command) && !is(&command, "resume"))
		answer(&command);
}

int main(void)
{
	setvbuf(stdout, NULL, _IOLBF, 0);
	serve();
	return 0;
}
