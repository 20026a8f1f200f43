#include "promises.h"

#include <math.h>
#include <stddef.h>

static bool is_share(double value)
{
	return value == -1 || (value >= 0 && value <= 1);
}

static bool is_amount(double value)
{
	return value == -1 || (value >= 0 && isfinite(value));
}

const char *broken_promise(const struct cpuload_reading *r)
{
	const int64_t counts[] = {r->window_ns,
				  r->periods,
				  r->throttled_periods,
				  r->throttled_ns,
				  r->resident_bytes,
				  r->virtual_bytes,
				  r->threads,
				  r->open_descriptors,
				  r->descriptor_limit,
				  r->minor_faults,
				  r->major_faults,
				  r->voluntary_switches,
				  r->involuntary_switches,
				  r->read_bytes,
				  r->written_bytes,
				  r->storage_read_bytes,
				  r->storage_written_bytes,
				  r->run_queue_wait_ns};

	if (!cpuload_status_name(r->status) || !cpuload_status_name(r->limit_status))
		return "a status has no name";
	if (!is_share(r->load) || !is_share(r->user) || !is_share(r->system) ||
	    !is_share(r->iowait) || !is_share(r->steal) || !is_share(r->throttled) ||
	    !is_share(r->pressure_some) || !is_share(r->pressure_full))
		return "a share is neither -1 nor in 0..1";
	if (!is_amount(r->cores) || !is_amount(r->capacity) || !is_amount(r->cpu_seconds) ||
	    !is_amount(r->quota) || !is_amount(r->throttled_seconds) || r->capacity == 0)
		return "an amount is neither -1 nor possible";
	for (size_t i = 0; i < sizeof(counts) / sizeof(*counts); i++)
		if (counts[i] < -1)
			return "a count is below -1";
	if (r->status > CPULOAD_TOO_SOON && (r->load != -1 || r->cores != -1 || r->user != -1))
		return "a figure comes with a reason for having none";
	if (r->status == CPULOAD_OK && r->cores != -1 && r->window_ns < 20000000)
		return "a figure covers less than 20 ms";
	if (r->user != -1 && r->load != -1 && fabs(r->user + r->system - r->load) > 1e-9)
		return "user and system do not add up to load";
	return NULL;
}

bool total_fell(const struct cpuload_reading *earlier, const struct cpuload_reading *later)
{
#define FELL(total) (later->total != -1 && later->total < earlier->total)
	return later->cpu_seconds < earlier->cpu_seconds || FELL(throttled_seconds) ||
	       FELL(minor_faults) || FELL(major_faults) || FELL(voluntary_switches) ||
	       FELL(involuntary_switches) || FELL(read_bytes) || FELL(written_bytes) ||
	       FELL(storage_read_bytes) || FELL(storage_written_bytes) || FELL(run_queue_wait_ns);
}
