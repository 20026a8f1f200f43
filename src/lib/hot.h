#pragma once

/*
 * For what a steady sample runs. Callers sleep between samples, so each page of code that a sample
 * touches is a miss; the linker puts these functions side by side.
 */
#define HOT __attribute__((hot))
/* For what it does not, and the compiler would otherwise inline there. */
#define COLD __attribute__((cold, noinline))
