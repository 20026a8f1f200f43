/* A made-up machine in a folder, for config.root. It has 100 ticks a second. */
#pragma once

#include "readings.h"

#include <stdio.h>

#define RECORDED(...) STARTED(.root = recording_root(), __VA_ARGS__)
#define UNSTARTED(...) SAMPLER(.root = recording_root(), __VA_ARGS__)

/* An idle machine without processes or cgroups, 1,000 s after boot. */
void record_machine(int cpus);
const char *recording_root(void);
int recorded_cpus(void);
void set_online_cpus(int cpus);
/* Moves the clock and writes the tasks of tasks.h. It leaves proc/stat alone. */
void pass(double seconds);
void reboot_machine(void);
/* The next samples find a copy, with other inodes and times, as in a replay. */
void replace_with_copy(void);

/* Paths are relative to the root. Missing folders are made, and a file keeps its inode. */
void put(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));
void put_in(const char *folder, const char *name, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
FILE *begin_file(const char *path);
void end_file(FILE *file);
void put_link(const char *path, const char *target);
void drop(const char *path);
/* With the root in front. Valid until the next call of anything here. */
const char *rooted(const char *path);
void remove_tree(const char *absolute_path);

/* A proc/stat whose CPUs have all spent these ticks in user mode and idle. */
void put_system_ticks(unsigned long long user, unsigned long long idle);
