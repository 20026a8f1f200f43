/* Stands in for the library's system calls, and serves the fuzzer's input as files. */
#pragma once

#include "kernel/path.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                         \
	do {                                                                                       \
		if (!(condition)) {                                                                \
			fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition);            \
			abort();                                                                   \
		}                                                                                  \
	} while (0)

/* The byte 0x01 stands for 4,000 more of the byte before it, which puts long lines in reach. */
void load_input(const uint8_t *data, size_t size);
const char *input_text(void);
/*
 * From now on a line "@NAME" begins the file whose path ends in NAME, and later files of that name
 * are its later versions. Until then every file is the whole input. A folder lists its lines.
 */
void serve_version(int version);
int open_files(void);

/*
 * Runs `parse` over whole reads and over short ones, with and without a root. How the bytes
 * arrive must not change what it notes.
 */
void compare_reads(void (*parse)(const struct source *source));
void note(uint64_t value);
void note_text(const char *text);
/* Also checks that a failure names its file. Returns whether the status is CPULOAD_OK. */
bool note_status(const struct source *source, int status);
