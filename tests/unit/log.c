/* Logging, through a callback and through CPULOAD_LOG. */
#include "support/live.h"
#include "support/tasks.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct journal {
	char text[16384];
	int messages[CPULOAD_LOG_TRACE + 1];
	int64_t time_ns;
};

static struct journal journal;
static struct task *task;

static void record(void *data, int32_t level, int64_t time_ns, const char *message)
{
	struct journal *into = data;
	size_t length = strlen(into->text);

	assert_between(level, CPULOAD_LOG_DEBUG, CPULOAD_LOG_TRACE);
	snprintf(into->text + length, sizeof(into->text) - length, "%s\n", message);
	into->messages[level]++;
	into->time_ns = time_ns;
}

static struct cpuload_sampler *watch(int32_t level)
{
	record_machine(1);
	task = add_process(100, 1);
	task->user = 98765;
	pass(0);

	struct cpuload_sampler *sampler = RECORDED(.pid = 100);

	cpuload_set_log(level, record, &journal);
	return sampler;
}

static void second_later(struct cpuload_sampler *sampler, unsigned long long ticks)
{
	task->user = ticks;
	pass(1);
	sample(sampler);
}

#define assert_mentions(text, part) ck_assert_msg(strstr(text, part), "no %s in: %s", part, text)

TEST(debug_tells_of_a_discontinuity_with_its_numbers_and_the_time)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_LOG_DEBUG);
	double before = seconds_on(CLOCK_REALTIME);

	second_later(sampler, 4321);

	double after = seconds_on(CLOCK_REALTIME);

	assert_mentions(journal.text, "fell");
	assert_mentions(journal.text, "98765");
	assert_mentions(journal.text, "4321");
	assert_between((double)journal.time_ns / 1e9, before - 1e-6, after + 1e-6);
	second_later(sampler, 4371);
	ck_assert_int_eq(journal.messages[CPULOAD_LOG_TRACE], 0);
}

TEST(debug_names_the_file_that_could_not_be_read)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_LOG_DEBUG);

	put("proc/100/stat", "nonsense\n");
	sample(sampler);
	assert_mentions(journal.text, rooted("proc/100/stat"));
}

TEST(trace_tells_of_every_window)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_LOG_TRACE);

	for (int window = 1; window <= 3; window++) {
		second_later(sampler, task->user + 50);
		ck_assert_int_ge(journal.messages[CPULOAD_LOG_TRACE], window);
	}
}

TEST(callback_is_dropped_when_logging_is_turned_off_or_redirected)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_LOG_TRACE);
	static struct journal other;

	cpuload_set_log(CPULOAD_LOG_OFF, record, &journal);
	second_later(sampler, 12);
	cpuload_set_log(CPULOAD_LOG_TRACE, record, &other);
	second_later(sampler, 1);
	ck_assert_str_eq(journal.text, "");
	ck_assert_str_ne(other.text, "");
}

static void capture_output(void)
{
	put("output", "%s", "");

	int descriptor = open(rooted("output"), O_WRONLY | O_CLOEXEC);

	ck_assert(dup2(descriptor, STDOUT_FILENO) >= 0 && dup2(descriptor, STDERR_FILENO) >= 0);
	close(descriptor);
}

static const char *captured_output(void)
{
	FILE *file = fopen(rooted("output"), "re");

	journal.text[fread(journal.text, 1, sizeof(journal.text) - 1, file)] = '\0';
	fclose(file);
	return journal.text;
}

TEST(no_callback_means_standard_error)
{
	struct cpuload_sampler *sampler = watch(CPULOAD_LOG_OFF);

	capture_output();
	cpuload_set_log(CPULOAD_LOG_DEBUG, NULL, NULL);
	second_later(sampler, 12);
	assert_mentions(captured_output(), "fell");
}

static const char *setting;

/* The variable is read at load time, so it takes a new program. */
static void run_subject(void)
{
	char path[4096] = "";

	ck_assert_int_gt(readlink("/proc/self/exe", path, sizeof(path) - 32), 0);
	memcpy(strrchr(path, '/'), "/log-subject", sizeof("/log-subject"));
	capture_output();
	if (setting)
		setenv("CPULOAD_LOG", setting, 1);
	else
		unsetenv("CPULOAD_LOG");
	execl(path, path, NULL);
	ck_abort_msg("cannot run %s", path);
}

static size_t output_with(const char *value)
{
	setting = value;
	assert_exits_cleanly(spawn(run_subject));
	return strlen(captured_output());
}

TEST(variable_turns_logging_on_and_nothing_is_printed_without_it)
{
	record_machine(1);
	ck_assert_uint_eq(output_with(NULL), 0);
	ck_assert_uint_eq(output_with(""), 0);
	ck_assert_uint_eq(output_with("off"), 0);

	size_t debug = output_with("debug");

	assert_mentions(journal.text, "restored");
	ck_assert_uint_gt(output_with("trace"), debug);
}
