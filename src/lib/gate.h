/*
 * Samples run side by side inside the gate. A checkpoint, a fork or a change of the log callback
 * closes it and waits for them. Every other lock is taken inside, so a child inherits none.
 */
#pragma once

#include <stdbool.h>

void cl_gate_enter(void);
void cl_gate_leave(void);

void cl_gate_close(void);
void cl_gate_open(void);
/* Closes it only if that takes no waiting. */
bool cl_gate_close_if_idle(void);

/* How many forks lie between the process that loaded the library and this one. */
unsigned cl_gate_forks(void);
