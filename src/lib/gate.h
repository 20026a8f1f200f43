/*
 * Samples run side by side inside the gate. A checkpoint, a fork or a change of the log callback
 * closes it and waits for them. Every other lock is taken inside, so a child inherits none.
 */
#pragma once

#include <stdbool.h>

/* Returns what cl_gate_leave() needs. In between, the thread cannot be cancelled. */
int cl_gate_enter(void);
void cl_gate_leave(int entered);

int cl_gate_close(void);
void cl_gate_open(int closed);
/* Closes it only if that takes no waiting. */
bool cl_gate_close_if_idle(int *closed);

/* How many forks lie between the process that loaded the library and this one. */
unsigned cl_gate_forks(void);
