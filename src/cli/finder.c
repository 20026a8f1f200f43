#include "finder.h"

#include <dlfcn.h>
#include <errno.h>
#include <libproc2/pids.h>
#include <locale.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "message.h"
#include "text.h"

/* The kernel keeps this many bytes of a program's name. */
enum { KERNEL_NAME_LENGTH = 15 };

/* What a search reads of every process. A command line is slower, and waits for a stuck process. */
enum { ITEM_PID, ITEM_PARENT, ITEM_STATE, ITEM_THREADS, ITEM_SUBJECT, ITEMS };
enum { DETAIL_OWNER, DETAIL_LINE, DETAILS };

/* PIDS_VAL() takes other arguments from libproc2 4.0.5 on; what it stands for is the same. */
#define ITEM(process, item) ((process)->head[item].result)

struct finder {
	__typeof__(procps_pids_reap) *reap;
	__typeof__(procps_pids_select) *select;
	__typeof__(procps_pids_unref) *unref;
	struct pids_info *items;
	struct pids_info *details;
	regex_t pattern;
	bool match_command_line;
	struct text program;
	struct match *matches;
	size_t count;
	size_t room;
};

static void *need(void *found)
{
	if (!found)
		fail(EXIT_FAILURE, "--name needs libproc2: %s", dlerror());
	return found;
}

/* Linking libproc2, and the seven libraries behind it, would double every other start's cost. */
static void load_libproc2(struct finder *finder)
{
	enum pids_item items[ITEMS] = {
		[ITEM_PID] = PIDS_ID_PID,
		[ITEM_PARENT] = PIDS_ID_PPID,
		[ITEM_STATE] = PIDS_STATE,
		[ITEM_THREADS] = PIDS_NLWP,
		[ITEM_SUBJECT] = finder->match_command_line ? PIDS_CMDLINE : PIDS_CMD,
	};
	enum pids_item details[DETAILS] = {
		[DETAIL_OWNER] = PIDS_ID_EUSER, [DETAIL_LINE] = PIDS_CMDLINE};
	void *library = need(dlopen(LIBPROC2_SONAME, RTLD_LAZY));
	__typeof__(procps_pids_new) *create = need(dlsym(library, "procps_pids_new"));

	finder->reap = need(dlsym(library, "procps_pids_reap"));
	finder->select = need(dlsym(library, "procps_pids_select"));
	finder->unref = need(dlsym(library, "procps_pids_unref"));

	int result = create(&finder->items, items, ITEMS);

	if (result >= 0)
		result = create(&finder->details, details, DETAILS);
	if (result < 0)
		fail(EXIT_FAILURE, "cannot list processes: %s", strerror(-result));
}

struct finder *finder_new(const char *pattern, bool match_command_line)
{
	struct finder *finder = make_room(NULL, &(size_t){0}, 1, sizeof(*finder));

	*finder = (struct finder){.match_command_line = match_command_line};
	/* In any other locale, libproc2 turns what is not ASCII into question marks. */
	setlocale(LC_CTYPE, "C.UTF-8");

	int error = regcomp(&finder->pattern, pattern, REG_EXTENDED | REG_NOSUB);

	if (error) {
		char reason[128];

		regerror(error, &finder->pattern, reason, sizeof(reason));
		fail(EXIT_USAGE, "--name needs a regular expression, not '%s': %s", pattern,
		     reason);
	}
	load_libproc2(finder);
	return finder;
}

void finder_free(struct finder *finder)
{
	if (!finder)
		return;
	finder->unref(&finder->items);
	finder->unref(&finder->details);
	regfree(&finder->pattern);
	text_free(&finder->program);
	free(finder->matches);
	free(finder);
}

struct description finder_describe(struct finder *finder, int32_t pid)
{
	unsigned int wanted = (unsigned int)pid;
	const struct pids_fetch *found =
		finder->select(finder->details, &wanted, 1, PIDS_SELECT_PID);

	if (!found || !found->counts->total)
		return (struct description){"", ""};
	return (struct description){ITEM(found->stacks[0], DETAIL_OWNER).str,
				    ITEM(found->stacks[0], DETAIL_LINE).str};
}

static bool fits(const struct finder *finder, const char *string)
{
	return regexec(&finder->pattern, string, 0, NULL, 0) == 0;
}

/* A name that the kernel cut short is whole in the command line. */
static bool whole_name_fits(struct finder *finder, const char *name, int32_t pid)
{
	if (finder->match_command_line || strlen(name) != KERNEL_NAME_LENGTH)
		return false;

	const char *start = strstr(finder_describe(finder, pid).command_line, name);

	if (!start)
		return false;
	text_clear(&finder->program);
	text_add_bytes(&finder->program, start,
		       KERNEL_NAME_LENGTH + strcspn(start + KERNEL_NAME_LENGTH, " /"));
	return fits(finder, text_string(&finder->program));
}

static bool is_match(struct finder *finder, const struct pids_stack *process)
{
	const char *subject = ITEM(process, ITEM_SUBJECT).str;

	if (ITEM(process, ITEM_STATE).s_ch == 'Z' && ITEM(process, ITEM_THREADS).s_int <= 1)
		return false;
	return fits(finder, subject) ||
	       whole_name_fits(finder, subject, ITEM(process, ITEM_PID).s_int);
}

static int parent_of(const struct pids_fetch *processes, int pid)
{
	for (int i = 0; i < processes->counts->total; i++)
		if (ITEM(processes->stacks[i], ITEM_PID).s_int == pid)
			return ITEM(processes->stacks[i], ITEM_PARENT).s_int;
	return 0;
}

/* The shell or sudo that started cpuload has the pattern in its own command line. */
static void drop_self_and_callers(struct finder *finder, const struct pids_fetch *processes)
{
	int pid = getpid();

	for (int depth = 0; pid > 0 && depth < processes->counts->total; depth++) {
		struct match *match = finder_match_of(finder, pid);

		if (match &&
		    (depth == 0 || strstr(finder_describe(finder, pid).command_line, "--name"))) {
			const struct match *end = finder->matches + --finder->count;

			memmove(match, match + 1, (size_t)(end - match) * sizeof(*match));
		}
		pid = finder->match_command_line ? parent_of(processes, pid) : 0;
	}
}

static int by_pid(const void *left, const void *right)
{
	return ((const struct match *)left)->pid - ((const struct match *)right)->pid;
}

struct match *finder_search(struct finder *finder, size_t *count)
{
	const struct pids_fetch *processes = finder->reap(finder->items, PIDS_FETCH_TASKS_ONLY);

	if (!processes)
		fail(EXIT_FAILURE, "cannot list processes: %s", strerror(errno));
	finder->matches = make_room(finder->matches, &finder->room,
				    (size_t)processes->counts->total, sizeof(*finder->matches));
	finder->count = 0;
	for (int i = 0; i < processes->counts->total; i++) {
		const struct pids_stack *process = processes->stacks[i];

		if (is_match(finder, process))
			finder->matches[finder->count++] =
				(struct match){.pid = ITEM(process, ITEM_PID).s_int};
	}
	qsort(finder->matches, finder->count, sizeof(*finder->matches), by_pid);
	drop_self_and_callers(finder, processes);
	*count = finder->count;
	return finder->matches;
}

struct match *finder_match_of(const struct finder *finder, int32_t pid)
{
	return bsearch(&(struct match){.pid = pid}, finder->matches, finder->count,
		       sizeof(*finder->matches), by_pid);
}
