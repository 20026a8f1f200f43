/* The public calls on a sampler: they check arguments, and pass through the gate. */
#include "sampler.h"

#include "gate.h"
#include "kernel/sys.h"

#include <stdlib.h>
#include <string.h>

static const struct target *const targets[] = {
	[CPULOAD_TARGET_PROCESS] = &cl_process_target,
	[CPULOAD_TARGET_SYSTEM] = &cl_system_target,
	[CPULOAD_TARGET_CGROUP] = &cl_cgroup_target,
	[CPULOAD_TARGET_ENVIRONMENT] = &cl_environment_target,
	[CPULOAD_TARGET_TREE] = &cl_tree_target,
	[CPULOAD_TARGET_CHILDREN] = &cl_children_target,
	[CPULOAD_TARGET_CPUS] = &cl_cpus_target,
	[CPULOAD_TARGET_THREADS] = &cl_threads_target,
	[CPULOAD_TARGET_PROCESSES] = &cl_processes_target,
};

enum { KNOWN_FLAGS = 2 * CPULOAD_FOLLOW - 1 };

/* A caller built against another release has a shorter struct, or a longer one. */
static int copy_config(const struct cpuload_config *given, struct cpuload_config *config)
{
	if (!given || given->size < sizeof(given->size))
		return CPULOAD_INVALID_ARGUMENT;

	*config = (struct cpuload_config){0};
	memcpy(config, given, given->size < sizeof(*config) ? given->size : sizeof(*config));
	for (size_t i = sizeof(*config); i < given->size; i++)
		if (((const char *)given)[i])
			return CPULOAD_INVALID_ARGUMENT;

	if (config->target < 0 || config->target > CPULOAD_TARGET_PROCESSES || config->pid < 0 ||
	    config->flags & ~(uint32_t)KNOWN_FLAGS || (config->root && !*config->root))
		return CPULOAD_INVALID_ARGUMENT;
	if (config->target != CPULOAD_TARGET_CGROUP)
		config->cgroup = NULL;
	if ((config->root && strnlen(config->root, MAX_PATH_BYTES) == MAX_PATH_BYTES) ||
	    (config->cgroup && strnlen(config->cgroup, MAX_PATH_BYTES) >= MAX_PATH_BYTES - 1))
		return CPULOAD_TOO_LARGE;
	return config->cgroup && !*config->cgroup ? CPULOAD_INVALID_ARGUMENT : CPULOAD_OK;
}

static bool keep_root(struct cpuload_sampler *sampler, const char *root)
{
	size_t length = strlen(root);

	while (length > 1 && root[length - 1] == '/')
		length--;
	return cl_text_set(&sampler->root, root, length);
}

/* As "/a/b", without the root if the name begins with that. */
static int keep_cgroup(struct cpuload_sampler *sampler, const char *name)
{
	struct path path = {0};

	if (sampler->root.count > 1 && cl_is_within(name, sampler->root.items))
		name += sampler->root.count;
	for (size_t length; *(name += strspn(name, "/")); name += length) {
		length = strcspn(name, "/");
		if (length == 2 && !strncmp(name, "..", 2))
			return CPULOAD_INVALID_ARGUMENT;
		if (length == 1 && *name == '.')
			continue;
		cl_path_add(&path, "/");
		cl_path_add_bytes(&path, name, length);
	}
	if (!path.length)
		cl_path_add(&path, "/");
	return cl_text_set(&sampler->cgroup, path.text, path.length) ? CPULOAD_OK
								     : CPULOAD_NO_MEMORY;
}

static int create(const struct cpuload_config *config, struct cpuload_sampler **created)
{
	size_t size = sizeof(**created) + targets[config->target]->state_size;
	struct cpuload_sampler *sampler = cl_sys_realloc(NULL, size);
	int status = CPULOAD_OK;

	if (!sampler)
		return CPULOAD_NO_MEMORY;
	memset(sampler, 0, size);
	sampler->target = targets[config->target];
	sampler->flags = config->flags;
	sampler->pid = config->pid;
	sampler->failed_path = sampler->limit_path = sampler->cgroup_path = "";

	if (config->root && !keep_root(sampler, config->root))
		status = CPULOAD_NO_MEMORY;
	if (!status && config->cgroup)
		status = keep_cgroup(sampler, config->cgroup);
	if (status)
		cpuload_sampler_free(sampler);
	else
		*created = sampler;
	return status;
}

int32_t cpuload_sampler_new(const struct cpuload_config *config, struct cpuload_sampler **sampler)
{
	struct cpuload_config complete;

	if (!sampler)
		return CPULOAD_INVALID_ARGUMENT;
	*sampler = NULL;

	int status = copy_config(config, &complete);
	return status ? status : create(&complete, sampler);
}

void cpuload_sampler_free(struct cpuload_sampler *sampler)
{
	if (!sampler)
		return;
	if (sampler->target->release)
		sampler->target->release(sampler->state);
	cl_limits_free(&sampler->limits);
	cl_array_free(&sampler->failure.path);
	cl_array_free(&sampler->root);
	cl_array_free(&sampler->cgroup);
	free(sampler);
}

int32_t cpuload_sampler_reset(struct cpuload_sampler *sampler)
{
	if (!sampler)
		return CPULOAD_INVALID_ARGUMENT;

	cl_gate_enter();
	int status = cl_reset(sampler);
	cl_gate_leave();
	return status;
}

int32_t cpuload_sampler_set_pid(struct cpuload_sampler *sampler, int32_t pid)
{
	if (!sampler || pid <= 0 || !sampler->pid || !(sampler->flags & CPULOAD_FOLLOW))
		return CPULOAD_INVALID_ARGUMENT;
	sampler->pid = pid;
	cl_limits_expire(&sampler->limits, false);
	return CPULOAD_OK;
}

static bool can_hold_status(const struct cpuload_reading *reading)
{
	return reading && reading->size >= offsetof(struct cpuload_reading, load);
}

/* A caller that ignores the result still finds no stale figure. */
static int32_t refuse(struct cpuload_reading *reading)
{
	struct report report;

	cl_report_start(&report);
	report.reading.status = CPULOAD_INVALID_ARGUMENT;
	return can_hold_status(reading) ? cl_report_deliver(&report, reading)
					: CPULOAD_INVALID_ARGUMENT;
}

HOT int32_t cpuload_sample(struct cpuload_sampler *sampler, struct cpuload_reading *reading)
{
	struct report report;

	if (!sampler || !can_hold_status(reading))
		return refuse(reading);

	cl_gate_enter();
	cl_sample(sampler, &report);
	cl_gate_leave();
	return cl_report_deliver(&report, reading);
}

uint32_t cpuload_row_count(const struct cpuload_sampler *sampler)
{
	return sampler && sampler->has_rows ? sampler->target->row_count(sampler->state) : 0;
}

int32_t cpuload_row(struct cpuload_sampler *sampler, uint32_t index,
		    struct cpuload_reading *reading)
{
	struct report report;

	if (index >= cpuload_row_count(sampler) || !can_hold_status(reading))
		return refuse(reading);

	cl_report_start(&report);
	sampler->target->report_row(sampler->state, &sampler->limits, index, &report);
	cl_keep_texts(sampler, &report, false);
	return cl_report_deliver(&report, reading);
}

int32_t cpuload_row_inspect(struct cpuload_sampler *sampler, uint32_t index, uint32_t flags,
			    struct cpuload_reading *reading)
{
	struct report report;

	if (index >= cpuload_row_count(sampler) || !can_hold_status(reading) ||
	    flags & ~(uint32_t)KNOWN_FLAGS)
		return refuse(reading);
	if (!sampler->target->read_row)
		return cpuload_row(sampler, index, reading);

	cl_gate_enter();
	cl_inspect_row(sampler, index, flags, &report);
	cl_gate_leave();
	return cl_report_deliver(&report, reading);
}

int32_t cpuload_name(struct cpuload_sampler *sampler, int32_t id, char *name, uint32_t size)
{
	if (!name || !size)
		return CPULOAD_INVALID_ARGUMENT;
	*name = '\0';
	if (!sampler || id < 0)
		return CPULOAD_INVALID_ARGUMENT;

	cl_gate_enter();
	int status = cl_read_name(sampler, id, name, size);
	cl_gate_leave();
	return status;
}

const char *cpuload_failed_path(const struct cpuload_sampler *sampler)
{
	return sampler ? sampler->failed_path : "";
}

const char *cpuload_limit_path(const struct cpuload_sampler *sampler)
{
	return sampler ? sampler->limit_path : "";
}

const char *cpuload_cgroup_path(const struct cpuload_sampler *sampler)
{
	return sampler ? sampler->cgroup_path : "";
}

uint64_t cpuload_discarded_windows(const struct cpuload_sampler *sampler, int32_t status)
{
	return cl_discarded_windows(sampler ? &sampler->discards : NULL, status);
}

uint64_t cpuload_discarded_ns(const struct cpuload_sampler *sampler)
{
	return cl_discarded_ns(sampler ? &sampler->discards : NULL);
}
