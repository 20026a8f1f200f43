/* What holds for every reading, whatever the input. */
#pragma once

#include <cpuload.h>
#include <stdbool.h>

/* What the header promises of every reading and this one breaks, or NULL. */
const char *broken_promise(const struct cpuload_reading *r);
bool total_fell(const struct cpuload_reading *earlier, const struct cpuload_reading *later);
