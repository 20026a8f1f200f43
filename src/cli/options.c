#include "options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "number.h"

enum {
	OPTION_ALL = 256,
	OPTION_CGROUP,
	OPTION_EXPLAIN,
	OPTION_FOLLOW,
	OPTION_FORMAT,
	OPTION_FULL,
	OPTION_METRICS,
	OPTION_NAME,
	OPTION_PER_CPU,
	OPTION_PIDFILE,
	OPTION_ROOT,
	OPTION_THREADS,
	OPTION_TOP,
	OPTION_TREE,
};

static const struct option long_options[] = {
	{"all", no_argument, NULL, OPTION_ALL},
	{"cgroup", required_argument, NULL, OPTION_CGROUP},
	{"count", required_argument, NULL, 'n'},
	{"explain", no_argument, NULL, OPTION_EXPLAIN},
	{"follow", no_argument, NULL, OPTION_FOLLOW},
	{"format", required_argument, NULL, OPTION_FORMAT},
	{"full", no_argument, NULL, OPTION_FULL},
	{"help", no_argument, NULL, 'h'},
	{"interval", required_argument, NULL, 'i'},
	{"metrics", no_argument, NULL, OPTION_METRICS},
	{"name", required_argument, NULL, OPTION_NAME},
	{"output", required_argument, NULL, 'o'},
	{"per-cpu", no_argument, NULL, OPTION_PER_CPU},
	{"pid", required_argument, NULL, 'p'},
	{"pidfile", required_argument, NULL, OPTION_PIDFILE},
	{"root", required_argument, NULL, OPTION_ROOT},
	{"threads", no_argument, NULL, OPTION_THREADS},
	{"top", required_argument, NULL, OPTION_TOP},
	{"tree", no_argument, NULL, OPTION_TREE},
	{"version", no_argument, NULL, 'V'},
	{0},
};

struct parser {
	struct options *options;
	const char *target_option;
	const char *view_option; /* --threads or --tree */
	enum cpuload_target view;
};

static int64_t parse_interval_ns(const char *argument)
{
	char *end;
	double seconds = strtod(argument, &end);
	bool decimal = !argument[strspn(argument, "0123456789.eE+-")];

	if (!decimal || *end || seconds < 1e-6 || seconds > 1e7)
		fail(EXIT_USAGE, "-i needs a number of seconds from 0.000001 to 10000000, not '%s'",
		     argument);
	return (int64_t)(seconds * NS_PER_SECOND + 0.5);
}

static int64_t parse_count(const char *option, const char *argument)
{
	int64_t count;

	if (!number_parse(argument, strlen(argument), INT64_MAX, &count))
		fail(EXIT_USAGE, "%s needs a whole number from 1 to 2^63 - 1, not '%s'", option,
		     argument);
	return count;
}

static void parse_pids(struct options *options, const char *list)
{
	for (const char *item = list;; item++) {
		size_t length = strcspn(item, ",");
		int64_t pid;

		if (!number_parse(item, length, INT32_MAX, &pid))
			fail(EXIT_USAGE, "-p needs PIDs with commas between them, not '%s'", list);
		options->pids = make_room(options->pids, &options->pid_room, options->pid_count + 1,
					  sizeof(*options->pids));
		options->pids[options->pid_count++] = (int32_t)pid;
		item += length;
		if (!*item)
			return;
	}
}

static enum format parse_format(const char *argument)
{
	static const char *const names[] = {[FORMAT_TABLE] = "table",
					    [FORMAT_JSON] = "json",
					    [FORMAT_CSV] = "csv",
					    [FORMAT_PROMETHEUS] = "prometheus"};

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		if (strcmp(argument, names[i]) == 0)
			return (enum format)i;
	fail(EXIT_USAGE, "--format needs table, json, csv or prometheus, not '%s'", argument);
}

/* An empty argument is most often an unset shell variable. */
static const char *parse_text(const char *option, const char *earlier, const char *argument)
{
	if (!*argument)
		fail(EXIT_USAGE, "the argument of %s is empty", option);
	if (earlier)
		fail(EXIT_USAGE, "%s can be given only once", option);
	return argument;
}

static void choose(const char **chosen, const char *option)
{
	if (*chosen && strcmp(*chosen, option) != 0)
		fail(EXIT_USAGE, "%s and %s cannot be used together", *chosen, option);
	*chosen = option;
}

static void choose_target(struct parser *parser, const char *option, enum cpuload_target target)
{
	choose(&parser->target_option, option);
	parser->options->target = target;
}

static void choose_view(struct parser *parser, const char *option, enum cpuload_target view)
{
	choose(&parser->view_option, option);
	parser->view = view;
}

static void take_option(struct parser *parser, int code, const char *word)
{
	struct options *options = parser->options;

	switch (code) {
	case 'p':
		choose_target(parser, "-p", CPULOAD_TARGET_PROCESS);
		parse_pids(options, optarg);
		break;
	case OPTION_PIDFILE:
		choose_target(parser, "--pidfile", CPULOAD_TARGET_PROCESS);
		options->pidfile = parse_text("--pidfile", options->pidfile, optarg);
		break;
	case OPTION_NAME:
		choose_target(parser, "--name", CPULOAD_TARGET_PROCESS);
		options->pattern = parse_text("--name", options->pattern, optarg);
		break;
	case OPTION_CGROUP:
		choose_target(parser, "--cgroup", CPULOAD_TARGET_CGROUP);
		options->cgroup = parse_text("--cgroup", options->cgroup, optarg);
		break;
	case OPTION_ALL:
		choose_target(parser, "--all", CPULOAD_TARGET_PROCESSES);
		break;
	case OPTION_PER_CPU:
		choose_target(parser, "--per-cpu", CPULOAD_TARGET_CPUS);
		break;
	case OPTION_THREADS:
		choose_view(parser, "--threads", CPULOAD_TARGET_THREADS);
		break;
	case OPTION_TREE:
		choose_view(parser, "--tree", CPULOAD_TARGET_TREE);
		break;
	case OPTION_FULL:
		options->match_command_line = true;
		break;
	case OPTION_FOLLOW:
		options->follow = true;
		break;
	case OPTION_METRICS:
		options->metrics = true;
		break;
	case OPTION_EXPLAIN:
		options->explain = true;
		break;
	case OPTION_TOP:
		options->top = parse_count("--top", optarg);
		break;
	case 'n':
		options->count = parse_count("-n", optarg);
		break;
	case 'i':
		options->interval_ns = parse_interval_ns(optarg);
		break;
	case OPTION_FORMAT:
		options->format = parse_format(optarg);
		break;
	case 'o':
		options->output = parse_text("--output", options->output, optarg);
		break;
	case OPTION_ROOT:
		options->root = parse_text("--root", options->root, optarg);
		break;
	case 'h':
		options->action = ACTION_HELP;
		break;
	case 'V':
		options->action = ACTION_VERSION;
		break;
	case ':':
		fail(EXIT_USAGE, "%s needs an argument", word);
	default:
		fail(EXIT_USAGE, "unknown option '%s'; see cpuload --help", word);
	}
}

static void require(bool used, bool allowed, const char *complaint)
{
	if (used && !allowed)
		fail(EXIT_USAGE, "%s", complaint);
}

static void check_combinations(const struct options *options)
{
	enum cpuload_target target = options->target;

	require(options->follow, options_name_processes(options) || options->cgroup,
		"--follow needs -p, --pidfile, --name or --cgroup");
	require(options->match_command_line, options->pattern, "--full needs --name");
	require(options->top, options_list_rows(options),
		"--top needs --all, --threads or --per-cpu");
	require(options->metrics,
		target == CPULOAD_TARGET_PROCESS || target == CPULOAD_TARGET_THREADS ||
			target == CPULOAD_TARGET_PROCESSES,
		"--metrics is for processes and threads: -p, --pidfile, --name or --all, no "
		"--tree");
	require(options->explain, target != CPULOAD_TARGET_PROCESSES,
		"--explain and --all cannot be used together");
	require(options->root, !options->pattern,
		"--name and --root cannot be used together: names are found in the real /proc");
	require(options->root, !options->command, "a command and --root cannot be used together");
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct parser parser = {.options = options};
	int word = optind;
	int code;

	*options = (struct options){.target = CPULOAD_TARGET_SYSTEM, .interval_ns = NS_PER_SECOND};
	while ((code = getopt_long(argc, argv, "+:hi:n:o:p:V", long_options, NULL)) != -1) {
		take_option(&parser, code, argv[word]);
		if (options->action != ACTION_WATCH)
			return;
		word = optind;
	}
	if (word < argc) {
		if (strcmp(argv[word], "--") != 0)
			fail(EXIT_USAGE, "unexpected argument '%s'; a command goes after --",
			     argv[word]);
		require(true, optind < argc, "-- needs a command after it");
		choose_target(&parser, "a command", CPULOAD_TARGET_CHILDREN);
		options->command = argv + optind;
	}
	if (parser.view_option) {
		if (!options_name_processes(options))
			fail(EXIT_USAGE, "%s needs -p, --pidfile or --name", parser.view_option);
		options->target = parser.view;
	}
	check_combinations(options);
	/* The explanation comes at the end, so there has to be one. */
	if (options->explain && !options->count && !options->follow && !options->command)
		options->count = 1;
}

void options_free(struct options *options)
{
	free(options->pids);
}

bool options_name_processes(const struct options *options)
{
	return options->pids || options->pidfile || options->pattern;
}

bool options_list_rows(const struct options *options)
{
	return options->target == CPULOAD_TARGET_CPUS ||
	       options->target == CPULOAD_TARGET_THREADS ||
	       options->target == CPULOAD_TARGET_PROCESSES;
}
