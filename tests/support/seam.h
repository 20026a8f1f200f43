/* Holds a sample still just before one of its system calls, so that a test can dump it there. */
#pragma once

/*
 * `paused` runs once, with the name of the call, when the library is about to make the
 * `count`th from now. 0 takes that back. For one sampling thread only.
 */
void seam_pause_at(long count, void (*paused)(const char *call));
