/* What the readers give and the comparison takes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* CPU time stays in the source's own unit: ticks above 2^53 would not fit as nanoseconds. */
struct counters {
	int64_t wall_ns;
	uint64_t busy;
};

struct cpu_ticks {
	uint64_t user;   /* with nice */
	uint64_t system; /* with irq and softirq */
	uint64_t idle;
	uint64_t iowait;
	uint64_t steal;
};

/* In any unit: only their ratio is used. */
struct split_counters {
	bool known;
	uint64_t user;
	uint64_t system;
};

struct throttling_counters {
	bool known;
	uint64_t group;    /* a hash of its path */
	uint64_t identity; /* changes when it is made anew */
	uint64_t periods;
	uint64_t throttled_periods;
	uint64_t throttled_ns;
};

struct pressure_counters {
	bool has_some;
	bool has_full;
	uint64_t some_us;
	uint64_t full_us;
};
