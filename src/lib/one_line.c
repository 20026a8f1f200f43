/* The one-line calls, which share a sampler each, and the hooks. */
#include "gate.h"
#include "sampler.h"

#include <pthread.h>

enum { SHARED_COUNT = CPULOAD_TARGET_ENVIRONMENT + 1 };

static struct {
	pthread_mutex_t lock;
	struct cpuload_sampler *sampler;
} shared[SHARED_COUNT] = {
	{PTHREAD_MUTEX_INITIALIZER, NULL},
	{PTHREAD_MUTEX_INITIALIZER, NULL},
	{PTHREAD_MUTEX_INITIALIZER, NULL},
	{PTHREAD_MUTEX_INITIALIZER, NULL},
};

/* NULL when out of memory, but locked all the same. */
static HOT struct cpuload_sampler *lock_sampler(int32_t target)
{
	pthread_mutex_lock(&shared[target].lock);
	if (!shared[target].sampler)
		cpuload_sampler_new(&(struct cpuload_config){.size = sizeof(struct cpuload_config),
							     .target = target},
				    &shared[target].sampler);
	return shared[target].sampler;
}

static HOT double load_of(int32_t target)
{
	struct report report;
	cl_gate_enter();
	struct cpuload_sampler *sampler = lock_sampler(target);

	if (sampler)
		cl_sample(sampler, &report);
	pthread_mutex_unlock(&shared[target].lock);
	cl_gate_leave();
	return sampler ? report.reading.load : -1;
}

HOT double cpuload_process(void)
{
	return load_of(CPULOAD_TARGET_PROCESS);
}

HOT double cpuload_system(void)
{
	return load_of(CPULOAD_TARGET_SYSTEM);
}

HOT double cpuload_container(void)
{
	return load_of(CPULOAD_TARGET_CGROUP);
}

HOT double cpuload_environment(void)
{
	return load_of(CPULOAD_TARGET_ENVIRONMENT);
}

int64_t cpuload_process_time_ns(void)
{
	cl_gate_enter();
	double total_ns = cl_self_cpu_ns();

	cl_gate_leave();
	return whole_total(total_ns);
}

void cpuload_before_checkpoint(void)
{
	cl_gate_close();
	cl_self_pause();
	cl_gate_open();
}

void cpuload_after_restore(void)
{
	cl_gate_enter();
	cl_self_resume();
	for (int32_t target = 0; target < SHARED_COUNT; target++) {
		struct cpuload_sampler *sampler = lock_sampler(target);

		if (sampler)
			cl_reset(sampler);
		pthread_mutex_unlock(&shared[target].lock);
	}
	cl_gate_leave();
}

/* For dlclose(). At exit, other threads may still be sampling: they keep what they use. */
__attribute__((destructor)) static void free_samplers(void)
{
	if (!cl_gate_close_if_idle())
		return;
	for (size_t target = 0; target < SHARED_COUNT; target++) {
		cpuload_sampler_free(shared[target].sampler);
		shared[target].sampler = NULL;
	}
	cl_gate_open();
}
