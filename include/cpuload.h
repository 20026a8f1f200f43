/* SPDX-License-Identifier: MIT */
/*
 * cpuload: CPU load and process metrics that stay right across checkpoint and restore.
 *
 * A figure is true, or it is -1 and a status says why. No figure spans a restore or a fork.
 *
 * Between calls the library holds no descriptor. It starts no thread or timer, installs no signal
 * handler and prints nothing unasked. Nothing here is async-signal-safe.
 */
#ifndef CPULOAD_H
#define CPULOAD_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/*
 * One-line calls. Thread-safe and fork-safe. Each gives a load in 0..1 since the previous call
 * of the same function, from any thread, or -1. The first call gives -1.
 */

/* This process, against the CPUs and the quota that it may use. */
double cpuload_process(void);
/* The whole machine. */
double cpuload_system(void);
/* This process's cgroup. */
double cpuload_container(void);
/* This process's cgroup under a quota or cpuset, otherwise the machine. */
double cpuload_environment(void);
/* CPU time of this process. Never falls, restores included; -1 if /proc cannot be read. */
int64_t cpuload_process_time_ns(void);

/*
 * Hooks. Figures are right without them, except after a whole-VM snapshot, which leaves no trace.
 */

/*
 * Waits for samples in progress and records the CPU total. Until cpuload_after_restore() or a
 * restore, samples open no file, log nothing and give CPULOAD_CHECKPOINTING.
 *
 * Without it, a dump may catch a file open that CRIU cannot open again: one of a process or cgroup
 * that is gone by then, or, for metrics and names, one of the caller's own threads.
 */
void cpuload_before_checkpoint(void);
/*
 * Takes new baselines for the one-line calls. Other samplers give CPULOAD_RESTORED once, unless
 * they are reset. Harmless alone, or after an aborted checkpoint.
 */
void cpuload_after_restore(void);

/*
 * Statuses. Values are stable and have no gaps; later releases may add more.
 */
enum cpuload_status {
	CPULOAD_OK = 0,
	/* The window is under 20 ms: the baseline stays, and the last figure (or -1) is repeated.
	 */
	CPULOAD_TOO_SOON = 1,
	/* The first sample of a target or a row. */
	CPULOAD_NOT_YET = 2,

	/* Discontinuities. The sample is the new baseline, so the next window is good. */
	CPULOAD_RESTORED = 3,     /* the calling process was restored */
	CPULOAD_FORKED = 4,       /* the baseline was the parent's */
	CPULOAD_REPLACED = 5,     /* PID reuse, a restore seen from outside, a new cgroup or boot */
	CPULOAD_MOVED = 6,        /* the process is now accounted in another cgroup */
	CPULOAD_CPUS_CHANGED = 7, /* a CPU went offline or came back */
	CPULOAD_COUNTER_FELL = 8,
	CPULOAD_CLOCK_FELL = 9,
	CPULOAD_IMPLAUSIBLE = 10, /* far more, or fewer, ticks than the window holds */

	/* No sample could be taken. The old baseline stays, for as long as it is valid. */
	CPULOAD_CHECKPOINTING = 11, /* between the two hooks */
	CPULOAD_EXITED = 12,        /* no such process or cgroup, or a zombie */
	CPULOAD_DENIED = 13,
	CPULOAD_UNSUPPORTED = 14,     /* the files are there, but do not hold the figure */
	CPULOAD_NOT_A_PROCESS = 15,   /* the id is that of a thread */
	CPULOAD_CGROUP_MISMATCH = 16, /* cgroup v1 accounts for another group than it limits */
	CPULOAD_CGROUP_HIDDEN = 17,   /* no mount shows the cgroup */
	CPULOAD_READ_FAILED = 18,     /* see error_number and cpuload_failed_path() */
	CPULOAD_MALFORMED = 19,       /* see cpuload_failed_path() */
	CPULOAD_TOO_LARGE = 20,       /* input past a documented limit */
	CPULOAD_NO_MEMORY = 21,
	CPULOAD_INVALID_ARGUMENT = 22
};

/* A stable word for machines, such as "ok" or "too_soon". NULL for a value that is no status. */
const char *cpuload_status_name(int32_t status);
/* A phrase for people. Never NULL. */
const char *cpuload_status_text(int32_t status);

/*
 * Samplers. Each has a baseline of its own and is for one thread at a time; only the
 * cpuload_discarded_*() calls may overlap with others on the same sampler.
 */
struct cpuload_sampler;

enum cpuload_target {
	CPULOAD_TARGET_PROCESS = 0, /* `pid` */
	CPULOAD_TARGET_SYSTEM = 1,
	CPULOAD_TARGET_CGROUP = 2,      /* `cgroup`; if that is NULL, the one that `pid` is in */
	CPULOAD_TARGET_ENVIRONMENT = 3, /* the cgroup of `pid` under a limit, else the machine */
	CPULOAD_TARGET_TREE = 4,        /* `pid`, its live descendants and what they have reaped */
	/*
	 * For a subreaper: the caller's descendants, live or reaped, without the caller. Capacity
	 * is that of `pid` while it lives, then the caller's.
	 */
	CPULOAD_TARGET_CHILDREN = 5,

	/* Lists: the figures are in the rows. */
	CPULOAD_TARGET_CPUS = 6,
	CPULOAD_TARGET_THREADS = 7, /* of `pid` */
	CPULOAD_TARGET_PROCESSES = 8
};

/* A flag that means nothing for a target is ignored. */
enum cpuload_flag {
	/* user and system: for a process, a cgroup, the system and CPUs (also iowait and steal). */
	CPULOAD_WITH_SPLIT = 1,
	/* The throttling fields: for a process, a tree, a cgroup, and a thread list as a whole. */
	CPULOAD_WITH_THROTTLING = 2,
	/* The pressure fields: for a cgroup and the system. */
	CPULOAD_WITH_PRESSURE = 4,
	/* The metrics fields: for a process. Rows get theirs from cpuload_row_inspect(). */
	CPULOAD_WITH_METRICS = 8,
	/* For lists of threads or processes: read no limits, and leave load and capacity -1. */
	CPULOAD_CORES_ONLY = 16,
	/*
	 * After CPULOAD_REPLACED, measure whichever process now has `pid`, and add to the totals.
	 * Without it, a sampler whose process was replaced never gives a figure again.
	 */
	CPULOAD_FOLLOW = 32
};

/* All zeros but `size` means this process. */
struct cpuload_config {
	uint32_t size;  /* sizeof(struct cpuload_config) */
	int32_t target; /* enum cpuload_target */
	uint32_t flags; /* enum cpuload_flag */
	int32_t pid;    /* 0 is the calling process, also after a fork */
	/* A path in the hierarchy, as /proc/PID/cgroup shows it, or a folder below a cgroup mount.
	 */
	const char *cgroup;
	/* A folder to put before every path: a host's root or a recording. NULL for none. */
	const char *root;
};

/* What sets a capacity. */
enum cpuload_limit {
	CPULOAD_LIMIT_UNKNOWN = 0, /* there is no capacity in this reading */
	CPULOAD_LIMIT_CPUS = 1,    /* the number of online CPUs */
	CPULOAD_LIMIT_AFFINITY = 2,
	CPULOAD_LIMIT_CPUSET = 3, /* of the cgroup at cpuload_limit_path() */
	CPULOAD_LIMIT_QUOTA = 4,  /* of the cgroup at cpuload_limit_path() */
	CPULOAD_LIMIT_ONE_CPU = 5 /* a thread, or a CPU */
};

/*
 * Set `size` before the first use. The library fills in that many bytes at most, and lowers `size`
 * if it knows fewer. Later releases add fields only at the end.
 *
 * A figure that is unavailable, or was not asked for, is -1. Totals never fall: they carry on
 * across a restore, and keep their last value while the target is away.
 */
struct cpuload_reading {
	uint32_t size;
	int32_t status;     /* enum cpuload_status */
	double load;        /* cores / capacity, in 0..1; for CPUs, busy / (busy + idle + iowait) */
	double cores;       /* CPU time used / time elapsed; not clamped */
	double capacity;    /* in cores, at most 1 s old */
	double cpu_seconds; /* a total */
	int64_t window_ns;  /* the time that load and cores cover */

	int32_t id;           /* the PID, thread id or CPU number; otherwise -1 */
	int32_t error_number; /* errno of the failed read behind status or limit_status, or 0 */
	int32_t limit;        /* enum cpuload_limit */
	int32_t limit_status; /* CPULOAD_OK, or why the cgroup's limits could not be read */

	/* CPULOAD_WITH_SPLIT. user + system = load. */
	double user;
	double system;
	double iowait; /* on the same scale as load */
	double steal;  /* steal / (busy + idle + iowait + steal) */

	/* CPULOAD_WITH_THROTTLING: of the cgroup with the tightest quota; -1 if there is none. */
	double quota;              /* in cores; may be above capacity */
	double throttled;          /* throttled_periods / periods; 0 if there were no periods */
	int64_t periods;           /* quota periods of the window in which the group ran */
	int64_t throttled_periods; /* those in which it hit the quota */
	int64_t throttled_ns;      /* time held back in the window, summed over CPUs */
	double throttled_seconds;  /* the same, as a total */

	/* CPULOAD_WITH_PRESSURE: the share of the window in which tasks waited for a CPU. */
	double pressure_some; /* at least one task */
	double pressure_full; /* all that could run; for a cgroup only */

	/* CPULOAD_WITH_METRICS: present values. */
	int64_t resident_bytes;
	int64_t virtual_bytes;
	int64_t threads;
	int64_t open_descriptors;
	int64_t descriptor_limit; /* the soft limit; INT64_MAX for none */

	/* CPULOAD_WITH_METRICS: totals. */
	int64_t minor_faults;
	int64_t major_faults;
	int64_t voluntary_switches;
	int64_t involuntary_switches;
	int64_t read_bytes; /* through system calls: files, pipes and the page cache alike */
	int64_t written_bytes;
	int64_t storage_read_bytes; /* to and from block devices */
	int64_t storage_written_bytes;
	int64_t run_queue_wait_ns;
};

/*
 * Reads nothing: the first sample takes the baseline. Copies the strings. Returns CPULOAD_OK,
 * CPULOAD_INVALID_ARGUMENT, CPULOAD_TOO_LARGE or CPULOAD_NO_MEMORY; on failure *sampler is NULL.
 */
int32_t cpuload_sampler_new(const struct cpuload_config *config, struct cpuload_sampler **sampler);
/* Accepts NULL. */
void cpuload_sampler_free(struct cpuload_sampler *sampler);
/* Takes a new baseline now, and discards no window. Returns CPULOAD_OK or why it could not. */
int32_t cpuload_sampler_reset(struct cpuload_sampler *sampler);
/*
 * For a service that came back under another PID. The next sample that finds it gives
 * CPULOAD_REPLACED, and the totals carry on. The sampler needs CPULOAD_FOLLOW and a `pid`.
 */
int32_t cpuload_sampler_set_pid(struct cpuload_sampler *sampler, int32_t pid);

/*
 * Ends a window and starts the next. Returns reading->status.
 *
 * For a list, the reading is about the round: if no sample could be taken, there are no rows.
 * For CPUs it also holds the system's figures, and for threads those of their process.
 */
int32_t cpuload_sample(struct cpuload_sampler *sampler, struct cpuload_reading *reading);

/*
 * The rows of a list's last sample, in order of id. 0 if it failed, and for other targets.
 * A CPU that went offline has one last row, which says so.
 */
uint32_t cpuload_row_count(const struct cpuload_sampler *sampler);
/* Reads nothing from the kernel. Returns reading->status. */
int32_t cpuload_row(struct cpuload_sampler *sampler, uint32_t index,
		    struct cpuload_reading *reading);
/*
 * As cpuload_row(), but reads the capacity of this thread or process now, and its metrics if
 * `flags` has CPULOAD_WITH_METRICS. With CPULOAD_CORES_ONLY, only the rows that are shown cost
 * anything. Gives CPULOAD_EXITED or CPULOAD_DENIED for a row that can no longer be read.
 */
int32_t cpuload_row_inspect(struct cpuload_sampler *sampler, uint32_t index, uint32_t flags,
			    struct cpuload_reading *reading);
/*
 * Reads the name (comm) of the process, or of the thread of a thread list, with this id; 0 is the
 * sampler's own `pid`. Any bytes but NUL; 64 bytes hold every name. On failure the name is empty.
 */
int32_t cpuload_name(struct cpuload_sampler *sampler, int32_t id, char *name, uint32_t size);

/*
 * Text about the reading that the sampler filled in last. Empty if there is none, never NULL, and
 * valid until the next call that fills in a reading or resets the sampler.
 */

/* The file behind a failed status or limit_status, with the root in front. */
const char *cpuload_failed_path(const struct cpuload_sampler *sampler);
/* The cgroup whose quota or cpuset sets the capacity. */
const char *cpuload_limit_path(const struct cpuload_sampler *sampler);
/* The cgroup that is measured, or that the process is in. */
const char *cpuload_cgroup_path(const struct cpuload_sampler *sampler);

/*
 * Windows that gave no figure; "not yet" and "too soon" do not count, and a list counts rounds.
 * Callable from any thread, without side effects. A NULL sampler means every sampler that this
 * process has had, the one-line calls included.
 */
uint64_t cpuload_discarded_windows(const struct cpuload_sampler *sampler, int32_t status);
/* Their total length, as far as the clock could tell. */
uint64_t cpuload_discarded_ns(const struct cpuload_sampler *sampler);

/*
 * Logging. Off unless this is called, or CPULOAD_LOG is "debug" or "trace" at load time.
 */
enum cpuload_log_level {
	CPULOAD_LOG_OFF = 0,
	CPULOAD_LOG_DEBUG = 1, /* discontinuities, failures and limits */
	CPULOAD_LOG_TRACE = 2  /* also every window */
};

/*
 * Runs on the sampling thread, maybe on several at once, and must not call the library or fork.
 * time_ns is CLOCK_REALTIME.
 */
typedef void (*cpuload_log_fn)(void *data, int32_t level, int64_t time_ns, const char *message);

/* A NULL callback writes to standard error. Once this returns, the old callback is not in use. */
void cpuload_set_log(int32_t level, cpuload_log_fn callback, void *data);

/* Such as "0.1.0". */
const char *cpuload_version(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
