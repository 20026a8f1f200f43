/* A thread cancelled in open(), read() or a wait would leak a descriptor and jam the gate. */
#pragma once

#include <pthread.h>

static inline int hold_cancellation(void)
{
	int previous;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &previous);
	return previous;
}

static inline void release_cancellation(int previous)
{
	pthread_setcancelstate(previous, NULL);
}
