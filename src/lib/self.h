/*
 * Who the calling process is, and so whether it was restored or forked. Called inside the gate.
 *
 * A checkpoint can land between any two instructions. So a sample takes the last known identity,
 * reads its counters, and then verifies the identity; if that has changed, it starts over.
 */
#pragma once

#include "kernel/task.h"

/* How often to start over before giving up with EAGAIN. */
enum { MAX_IDENTITY_ATTEMPTS = 16 };

struct self {
	struct proc_entry entry;
	uint32_t lineage;     /* rises with each fork */
	uint32_t incarnation; /* rises whenever the CPU clock restarts: also with a restore */
	uint32_t epoch;       /* rises whenever baselines become void: also with the hooks */
	int32_t pid;          /* as /proc names it */
	bool paused;          /* between the hooks */
	bool foreign_proc;    /* /proc is of another PID namespace, so its ids name no clocks */
	uint64_t boot_id;
	int64_t boot_offset_ns;
};

/* Without a system call. */
struct self cl_self_last_known(void);
/* Brings *self up to date, even on failure, and says whether it was so already. */
int cl_self_verify(struct failure *failure, struct self *self, bool *held);
int cl_self_never_held(struct failure *failure);

/* Takes a reading of the CPU clock made while `self` held. Returns the total, in ns. */
double cl_self_record_cpu(const struct self *self, uint64_t cpu_ns);
/* Reads, verifies and records. Returns -1 on failure. */
double cl_self_cpu_ns(void);

/* With the gate closed. */
void cl_self_pause(void);
void cl_self_resume(void);
