/* Signals, and the sleep that they cut short. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum wakeup { WAKEUP_TIME, WAKEUP_STOP, WAKEUP_CHILD, WAKEUP_HANGUP, WAKEUP_OTHER };

/* With a command's PID, signals are passed on to it; with 0, they ask cpuload to stop. */
void signals_catch(pid_t command);
/* To be called before the command is reaped, which frees its PID. */
void signals_forget_command(void);
bool signals_stop_requested(void);

/* Also ends when the reader of `output_fd` goes away, unless that is -1. */
enum wakeup signals_sleep(int64_t duration_ns, int output_fd);

#endif
