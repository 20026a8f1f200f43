#include "cgroup_files.h"

#include "cpu_mask.h"
#include "scan.h"
#include "units.h"

static int find_line(const struct source *source, const struct place *place, const char *name,
		     line_visitor visit, void *state)
{
	struct path path;

	cl_path_of_place(&path, source, place, name);
	return cl_find_line(source, &path, visit, state);
}

/* A recording's files get new inodes whenever they are copied, so theirs mean nothing. */
static int read_identified(const struct source *source, const struct place *place, const char *name,
			   const struct read_request *request)
{
	bool is_kernel = true;
	struct path path;

	cl_path_of_place(&path, source, place, name);
	int status = cl_read_file(source, &path, request);
	if (!status && source->root)
		status = cl_is_kernel_file(source, &path, &is_kernel);
	if (!is_kernel)
		*request->identity = 0;
	return status;
}

int cl_cgroup_exists(const struct source *source, const struct place *place)
{
	struct stat about;
	struct path path;

	cl_path_of_place(&path, source, place, "");
	return cl_stat(source, &path, &about);
}

/* Up to three "KEY NUMBER" lines of a stat file. */
struct keyed_values {
	const char *keys[3];
	uint64_t values[3];
	unsigned found; /* as bits */
};

static int visit_keyed(void *state, const struct line *line)
{
	struct keyed_values *keyed = state;
	unsigned wanted = 0;

	for (unsigned i = 0; i < 3 && keyed->keys[i]; i++) {
		wanted |= 1U << i;
		if (!line->cut && scan_keyed(line->text, keyed->keys[i], &keyed->values[i]))
			keyed->found |= 1U << i;
	}
	return keyed->found == wanted ? VISIT_DONE : VISIT_MORE;
}

static int read_v2_usage(const struct source *source, const struct place *place,
			 struct cgroup_usage *usage)
{
	struct keyed_values keyed = {.keys = {"usage_usec ", "user_usec ", "system_usec "}};
	struct read_request request = {visit_keyed, &keyed, false, &usage->identity};
	int status = read_identified(source, place, "/cpu.stat", &request);

	usage->unit_ns = NS_PER_US;
	usage->used = keyed.values[0];
	usage->split = (struct split_counters){keyed.found == 7, keyed.values[1], keyed.values[2]};
	if (!status && !(keyed.found & 1)) {
		struct path path;

		cl_path_of_place(&path, source, place, "/cpu.stat");
		return cl_fail(source, path.text, CPULOAD_MALFORMED);
	}
	return status;
}

int cl_read_cgroup_usage(const struct source *source, const struct place *place,
			 struct cgroup_usage *usage)
{
	struct read_request request = {cl_visit_number, &usage->used, true, &usage->identity};

	*usage = (struct cgroup_usage){.unit_ns = 1};
	int status = place->hierarchy == V2
			     ? read_v2_usage(source, place, usage)
			     : read_identified(source, place, "/cpuacct.usage", &request);

	/* The root has no cpu.stat before Linux 5.8. */
	if (cl_is_absent(source, status) && !cl_cgroup_exists(source, place))
		return CPULOAD_UNSUPPORTED;
	return cl_exited_if_gone(source, status);
}

int cl_read_cgroup_split(const struct source *source, const struct place *place,
			 struct cgroup_usage *usage)
{
	struct keyed_values keyed = {.keys = {"user ", "system "}};

	if (place->hierarchy == V2)
		return CPULOAD_OK;

	int status = find_line(source, place, "/cpuacct.stat", visit_keyed, &keyed);
	usage->split = (struct split_counters){!status, keyed.values[0], keyed.values[1]};
	return status;
}

struct bandwidth {
	uint64_t quota_us; /* 0 for none */
	uint64_t period_us;
};

/* "QUOTA PERIOD" on v2, "QUOTA" on v1. */
static int visit_quota(void *state, const struct line *line)
{
	struct bandwidth *bandwidth = state;
	const char *cursor = line->text;

	if (line->cut)
		return CPULOAD_TOO_LARGE;
	if (scan_literal(&cursor, "max") || scan_literal(&cursor, "-1"))
		return VISIT_DONE;
	if (!scan_number(&cursor, &bandwidth->quota_us) || !bandwidth->quota_us)
		return CPULOAD_MALFORMED;
	scan_number(&cursor, &bandwidth->period_us);
	return VISIT_DONE;
}

int cl_read_cgroup_quota(const struct source *source, const struct place *place, double *cores)
{
	bool is_v2 = place->hierarchy == V2;
	struct bandwidth bandwidth = {0};
	struct path path;

	*cores = 0;
	cl_path_of_place(&path, source, place, is_v2 ? "/cpu.max" : "/cpu.cfs_quota_us");
	int status = cl_find_line(source, &path, visit_quota, &bandwidth);
	if (status || !bandwidth.quota_us)
		return status;

	if (!is_v2) {
		cl_path_of_place(&path, source, place, "/cpu.cfs_period_us");
		status = cl_find_line(source, &path, cl_visit_number, &bandwidth.period_us);
		if (status && !cl_is_absent(source, status))
			return status;
	}
	if (!bandwidth.period_us)
		return cl_fail(source, path.text, CPULOAD_MALFORMED);
	*cores = (double)bandwidth.quota_us / (double)bandwidth.period_us;
	return CPULOAD_OK;
}

int cl_read_cgroup_cpuset(const struct source *source, const struct place *place, double *cores)
{
	bool is_v2 = place->hierarchy == V2;
	struct cpu_mask mask;
	int status = find_line(source, place,
			       is_v2 ? "/cpuset.cpus.effective" : "/cpuset.effective_cpus",
			       cl_visit_cpu_list, &mask);

	/* gVisor has only the list as it was set. */
	if (!is_v2 && cl_is_absent(source, status))
		status = find_line(source, place, "/cpuset.cpus", cl_visit_cpu_list, &mask);
	*cores = status ? 0 : cl_mask_count(&mask);
	return status;
}

int cl_read_cgroup_throttling(const struct source *source, const struct place *place,
			      struct throttling_counters *throttling)
{
	bool is_v2 = place->hierarchy == V2;
	struct keyed_values keyed = {.keys = {"nr_periods ", "nr_throttled ",
					      is_v2 ? "throttled_usec " : "throttled_time "}};
	struct read_request request = {visit_keyed, &keyed, true, &throttling->identity};
	int status = read_identified(source, place, "/cpu.stat", &request);

	throttling->known = !status;
	throttling->periods = keyed.values[0];
	throttling->throttled_periods = keyed.values[1];
	throttling->throttled_ns = keyed.values[2] * (is_v2 ? NS_PER_US : 1);
	return status;
}

struct thread_listing {
	id_visitor visit;
	void *state;
};

static int visit_thread_line(void *state, const struct line *line)
{
	const struct thread_listing *listing = state;
	const char *cursor = line->text;
	uint64_t id;

	if (!scan_number(&cursor, &id) || id > MAX_PID)
		return CPULOAD_MALFORMED;
	return listing->visit(listing->state, (int32_t)id, 0);
}

int cl_list_cgroup_threads(const struct source *source, const struct place *place, id_visitor visit,
			   void *state)
{
	struct thread_listing listing = {visit, state};
	struct path path;

	cl_path_of_place(&path, source, place,
			 place->hierarchy == V2 ? "/cgroup.threads" : "/tasks");
	return cl_read_lines(source, &path, visit_thread_line, &listing);
}

/* "some avg10=0.00 avg60=0.00 avg300=0.00 total=123", then the same for "full". */
static int visit_pressure(void *state, const struct line *line)
{
	struct pressure_counters *pressure = state;
	const char *cursor = line->text;
	const char *total = strstr(cursor, "total=");

	if (total && scan_literal(&cursor, "some "))
		pressure->has_some = scan_keyed(total, "total=", &pressure->some_us);
	else if (total && scan_literal(&cursor, "full "))
		pressure->has_full = scan_keyed(total, "total=", &pressure->full_us);
	return pressure->has_some && pressure->has_full ? VISIT_DONE : VISIT_MORE;
}

int cl_read_pressure(const struct source *source, const struct place *place,
		     struct pressure_counters *pressure)
{
	struct path path;

	*pressure = (struct pressure_counters){0};
	if (place)
		cl_path_of_place(&path, source, place, "/cpu.pressure");
	else
		cl_path_start(&path, source, "/proc/pressure/cpu");
	return cl_read_lines(source, &path, visit_pressure, pressure);
}
