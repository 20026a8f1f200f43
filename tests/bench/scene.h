/* One line of the library's benchmark: what is sampled, and at what size. */
#pragma once

#include <cpuload.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct scene {
	const char *name;
	int target; /* enum cpuload_target */
	unsigned flags;
	double (*one_line)(void); /* timed instead of a sampler */
	bool is_init;             /* the caller is PID 1 */
	bool of_other;            /* the target is another process */
	bool is_idle;             /* which never runs */
	int threads;              /* of the target */
	int processes;            /* below it */
	int cpus;                 /* in a made-up /proc/stat */
	int cgroup_depth;         /* with a quota on the outermost */
	int mounts;
};

/* A scene once it is set up. */
struct stage {
	const struct scene *scene;
	int pid;      /* of the target */
	bool is_slow; /* calls are over a second apart, so each reads the limits again */
	void *state;  /* the contender's own */
};

/* `call` is false if the contender cannot do this scene's work. */
struct contender {
	const char *name;
	bool (*call)(struct stage *stage);
};

extern const struct contender cpuload_contender, libproc2_contender, libgtop_contender,
	floor_contender;

static inline void require(bool condition, const char *what)
{
	if (!condition) {
		perror(what);
		exit(1);
	}
}
