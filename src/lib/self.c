#include "self.h"

#include "compare.h"
#include "gate.h"
#include "kernel/clock.h"
#include "kernel/machine.h"
#include "log.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

/* What outlasts an eviction of the /proc entry, and no restore or fork. */
struct birth {
	pid_t pid;
	unsigned forks;
	uint64_t start_ticks;
};

static struct {
	pthread_mutex_t lock;
	struct self self;
	struct total cpu_ns;
	struct birth birth;
	struct proc_entry paused_entry;
	uint32_t paused_incarnation; /* 0 once the second hook has run */
} known = {.lock = PTHREAD_MUTEX_INITIALIZER};

HOT struct self cl_self_last_known(void)
{
	pthread_mutex_lock(&known.lock);
	struct self self = known.self;
	pthread_mutex_unlock(&known.lock);
	return self;
}

int cl_self_never_held(struct failure *failure)
{
	return cl_fail_at_process(&(struct source){.failure = failure}, 0, CPULOAD_READ_FAILED,
				  EAGAIN);
}

static int describe(const struct source *live, struct self *self, struct birth *birth)
{
	struct task_stat stat;
	struct task_ids ids;
	int status = cl_read_task_stat(live, (struct task){0, 0}, &stat);

	if (!status)
		status = cl_read_task_ids(live, 0, &ids);
	if (!status)
		status = cl_read_boot_id(live, &self->boot_id);
	if (!status)
		status = cl_read_boot_offset(live, &self->boot_offset_ns);
	if (status)
		return status;

	*birth = (struct birth){getpid(), cl_gate_forks(), stat.start_ticks};
	self->pid = stat.pid;
	self->foreign_proc = ids.namespaces > 1 || stat.pid != birth->pid;
	return CPULOAD_OK;
}

/* A young process can be restored with the same start time, but then not with the same offset. */
static bool was_restored(const struct self *self, const struct birth *birth)
{
	return birth->start_ticks != known.birth.start_ticks ||
	       self->boot_offset_ns != known.self.boot_offset_ns ||
	       (self->boot_id && known.self.boot_id && self->boot_id != known.self.boot_id);
}

static void adopt(struct self self, const struct birth *birth)
{
	bool is_first = !known.self.lineage;
	bool forked = birth->pid != known.birth.pid || birth->forks != known.birth.forks;
	bool restarted = forked || was_restored(&self, birth);

	LOG(CPULOAD_LOG_DEBUG,
	    "self: %s: pid %d -> %d, inode %" PRIu64 " -> %" PRIu64 ", start %" PRIu64
	    " -> %" PRIu64 " ticks, boot offset %" PRId64 " -> %" PRId64 " ns, boot %" PRIx64
	    " -> %" PRIx64,
	    is_first    ? "first seen"
	    : forked    ? "forked"
	    : restarted ? "restored"
			: "evicted from /proc",
	    known.birth.pid, birth->pid, known.self.entry.inode, self.entry.inode,
	    known.birth.start_ticks, birth->start_ticks, known.self.boot_offset_ns,
	    self.boot_offset_ns, known.self.boot_id, self.boot_id);

	if (restarted)
		cl_total_advance(&known.cpu_ns, 0, 1, forked ? FRESH : RESTARTED);
	if (!self.boot_id && !restarted)
		self.boot_id = known.self.boot_id;
	self.lineage += forked;
	self.incarnation += restarted;
	self.epoch += restarted || self.foreign_proc != known.self.foreign_proc;
	known.self = self;
	known.birth = *birth;
}

/* The entry has changed. Finds out why, from files read while it holds still. */
static COLD int confirm(const struct source *live, struct proc_entry entry)
{
	for (int attempt = 0; attempt < MAX_IDENTITY_ATTEMPTS; attempt++) {
		struct self self = known.self;
		struct birth birth = {0};
		int described = describe(live, &self, &birth);
		int status = cl_read_proc_entry(live, 0, &self.entry);

		if (status)
			return status;
		if (is_same_entry(&entry, &self.entry)) {
			if (!described)
				adopt(self, &birth);
			return described;
		}
		entry = self.entry;
	}
	return cl_self_never_held(live->failure);
}

static void resume(void)
{
	known.self.paused = false;
	known.self.epoch++;
}

/*
 * By number, the entry costs a fifth less than through the link /proc/self. But PID 1 can have a
 * child that is PID 1 too, in a new namespace.
 */
static int read_entry(const struct source *live, const struct self *self, struct proc_entry *entry)
{
	if (self->pid > 1 && !self->foreign_proc && self->pid == getpid()) {
		int status = cl_read_proc_entry(live, self->pid, entry);

		if (!status && is_same_entry(entry, &self->entry))
			return status;
	}
	return cl_read_proc_entry(live, 0, entry);
}

HOT int cl_self_verify(struct failure *failure, struct self *self, bool *held)
{
	const struct source live = {.failure = failure};
	struct proc_entry entry;
	int status = read_entry(&live, self, &entry);

	pthread_mutex_lock(&known.lock);
	if (!status && known.self.paused && !is_same_entry(&entry, &known.paused_entry))
		resume();
	if (!status && !is_same_entry(&entry, &known.self.entry))
		status = known.self.paused ? CPULOAD_CHECKPOINTING : confirm(&live, entry);
	*held = self->epoch == known.self.epoch && is_same_entry(&self->entry, &known.self.entry);
	*self = known.self;
	pthread_mutex_unlock(&known.lock);

	/* The caller is alive, so it is /proc that is missing. */
	return status == CPULOAD_EXITED ? CPULOAD_READ_FAILED : status;
}

HOT double cl_self_record_cpu(const struct self *self, uint64_t cpu_ns)
{
	pthread_mutex_lock(&known.lock);
	/* Another thread may have got here first, with a later reading. */
	if (self->incarnation == known.self.incarnation && cpu_ns > known.cpu_ns.last)
		cl_total_advance(&known.cpu_ns, cpu_ns, 1, CONTINUES);
	double total = known.cpu_ns.sum;
	pthread_mutex_unlock(&known.lock);
	return total;
}

double cl_self_cpu_ns(void)
{
	struct self self = cl_self_last_known();
	struct failure failure = {0};
	double total = -1;

	for (int attempt = 0; attempt < MAX_IDENTITY_ATTEMPTS && total < 0; attempt++) {
		uint64_t cpu_ns;
		bool held;

		if (!cl_process_clock(0, &cpu_ns) || cl_self_verify(&failure, &self, &held))
			break;
		if (held)
			total = cl_self_record_cpu(&self, cpu_ns);
	}
	cl_array_free(&failure.path);
	return total;
}

void cl_self_pause(void)
{
	struct failure failure = {0};
	double total = cl_self_cpu_ns();

	if (!known.self.paused)
		LOG(CPULOAD_LOG_DEBUG, "self: checkpoint ahead, at %" PRId64 " ns of CPU time",
		    (int64_t)total);
	known.paused_entry = known.self.entry;
	if (total < 0)
		cl_read_proc_entry(&(struct source){.failure = &failure}, 0, &known.paused_entry);
	cl_array_free(&failure.path);
	known.self.paused = true;
	known.paused_incarnation = known.self.incarnation;
}

void cl_self_resume(void)
{
	pthread_mutex_lock(&known.lock);
	/* If a sample has found the restore first, the baselines since then are good. */
	if (!known.paused_incarnation || known.paused_incarnation == known.self.incarnation)
		resume();
	known.paused_incarnation = 0;
	pthread_mutex_unlock(&known.lock);
	LOG(CPULOAD_LOG_DEBUG, "self: told of a restore");
}
