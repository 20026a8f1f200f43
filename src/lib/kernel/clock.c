#include "clock.h"

#include "file.h"
#include "scan.h"
#include "sys.h"
#include "units.h"

/* The kernel's ABI for CPU clock ids. clock_getcpuclockid() would cost a second system call. */
enum { SCHEDULER_CLOCK = 2, OF_ONE_THREAD = 4 };

HOT int64_t cl_clock_ns(clockid_t clock)
{
	struct timespec now = {0};

	cl_sys_clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static bool read_cpu_clock(int32_t id, unsigned kind, uint64_t *cpu_ns)
{
	struct timespec used;

	if (id > MAX_PID || cl_sys_clock_gettime((clockid_t)(~(uint32_t)id << 3 | kind), &used))
		return false;
	*cpu_ns = (uint64_t)used.tv_sec * NS_PER_SECOND + (uint64_t)used.tv_nsec;
	return true;
}

HOT bool cl_process_clock(int32_t pid, uint64_t *cpu_ns)
{
	return read_cpu_clock(pid, SCHEDULER_CLOCK, cpu_ns);
}

bool cl_own_thread_clock(int32_t thread, uint64_t *cpu_ns)
{
	return read_cpu_clock(thread, SCHEDULER_CLOCK | OF_ONE_THREAD, cpu_ns);
}

static uint64_t timeval_ns(struct timeval time)
{
	return (uint64_t)(time.tv_sec * NS_PER_SECOND + time.tv_usec * NS_PER_US);
}

static struct own_usage read_usage(int who)
{
	struct rusage usage = {0};

	cl_sys_getrusage(who, &usage);
	return (struct own_usage){timeval_ns(usage.ru_utime), timeval_ns(usage.ru_stime),
				  (uint64_t)usage.ru_nvcsw, (uint64_t)usage.ru_nivcsw};
}

struct own_usage cl_own_usage(void)
{
	return read_usage(RUSAGE_SELF);
}

uint64_t cl_own_reaped_ns(void)
{
	struct own_usage usage = read_usage(RUSAGE_CHILDREN);

	return usage.user_ns + usage.system_ns;
}

static int visit_uptime(void *state, const struct line *line)
{
	const char *cursor = skip_blanks(line->text);
	int64_t *uptime_ns = state;
	uint64_t seconds;

	if (!scan_digits(&cursor, &seconds) || seconds >= INT64_MAX / NS_PER_SECOND)
		return CPULOAD_MALFORMED;
	*uptime_ns = (int64_t)seconds * NS_PER_SECOND;
	if (scan_literal(&cursor, "."))
		for (int64_t place = NS_PER_SECOND / 10; is_digit(*cursor); place /= 10)
			*uptime_ns += (*cursor++ - '0') * place;
	return !*cursor || is_blank(*cursor) ? VISIT_DONE : CPULOAD_MALFORMED;
}

int cl_read_uptime(const struct source *source, int64_t *uptime_ns)
{
	struct path path;

	cl_path_start(&path, source, "/proc/uptime");
	return cl_find_line(source, &path, visit_uptime, uptime_ns);
}
