#include "recent.h"

#include <pthread.h>
#include <string.h>

/* With a generation of limits on top, still under the promised second. */
#define FRESH_NS (50 * NS_PER_MS)

struct stamp {
	uint32_t epoch; /* 0, which no sample has, if there is nothing */
	int64_t read_ns;
};

/* Static, so that nothing outlives the last sampler. More mounts than fit are not shared. */
static struct {
	pthread_mutex_t lock;
	struct stamp online_stamp;
	uint32_t online_cpus;
	struct stamp mounts_stamp;
	uint32_t mount_count;
	uint32_t string_bytes;
	struct mount mounts[32];
	char strings[4096];
} recent = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct stamp stamp_of(const struct round *round)
{
	return (struct stamp){round->by_files ? 0 : round->now.self.epoch, round->wall_ns};
}

static bool is_fresh(const struct stamp *stamp, const struct round *round)
{
	return stamp->epoch && stamp->epoch == stamp_of(round).epoch &&
	       (uint64_t)(round->wall_ns - stamp->read_ns) < FRESH_NS;
}

bool cl_recall_mounts(const struct round *round, struct mounts *mounts)
{
	pthread_mutex_lock(&recent.lock);
	bool recalled = is_fresh(&recent.mounts_stamp, round) &&
			cl_array_reserve(&mounts->list, recent.mount_count, sizeof(struct mount)) &&
			cl_array_reserve(&mounts->strings, recent.string_bytes, 1);
	if (recalled) {
		mounts->list.count = recent.mount_count;
		mounts->strings.count = recent.string_bytes;
	}
	if (recalled && recent.mount_count) {
		memcpy(mounts->list.items, recent.mounts,
		       recent.mount_count * sizeof(struct mount));
		memcpy(mounts->strings.items, recent.strings, recent.string_bytes);
	}
	pthread_mutex_unlock(&recent.lock);
	return recalled;
}

void cl_share_mounts(const struct round *round, const struct mounts *mounts)
{
	size_t list_bytes = mounts->list.count * sizeof(struct mount);

	if (list_bytes > sizeof(recent.mounts) || mounts->strings.count > sizeof(recent.strings))
		return;

	pthread_mutex_lock(&recent.lock);
	recent.mounts_stamp = stamp_of(round);
	recent.mount_count = mounts->list.count;
	recent.string_bytes = mounts->strings.count;
	if (list_bytes) {
		memcpy(recent.mounts, mounts->list.items, list_bytes);
		memcpy(recent.strings, mounts->strings.items, recent.string_bytes);
	}
	pthread_mutex_unlock(&recent.lock);
}

bool cl_recall_online_cpus(const struct round *round, uint32_t *count)
{
	pthread_mutex_lock(&recent.lock);
	bool recalled = is_fresh(&recent.online_stamp, round);
	if (recalled)
		*count = recent.online_cpus;
	pthread_mutex_unlock(&recent.lock);
	return recalled;
}

void cl_share_online_cpus(const struct round *round, uint32_t count)
{
	pthread_mutex_lock(&recent.lock);
	recent.online_stamp = stamp_of(round);
	recent.online_cpus = count;
	pthread_mutex_unlock(&recent.lock);
}
