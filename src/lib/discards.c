#include "discards.h"

static struct discards in_process;

static void count(struct discards *discards, int status, int64_t window_ns)
{
	atomic_fetch_add(&discards->windows[status], 1);
	atomic_fetch_add(&discards->lost_ns, window_ns > 0 ? (uint64_t)window_ns : 0);
}

void cl_discard_window(struct discards *discards, int status, int64_t window_ns)
{
	count(discards, status, window_ns);
	count(&in_process, status, window_ns);
}

uint64_t cl_discarded_windows(const struct discards *discards, int status)
{
	if (status < 0 || status >= STATUS_COUNT)
		return 0;
	return (discards ? discards : &in_process)->windows[status];
}

uint64_t cl_discarded_ns(const struct discards *discards)
{
	return (discards ? discards : &in_process)->lost_ns;
}
