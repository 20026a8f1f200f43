#pragma once

#include <stdint.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)
/* /proc counts in USER_HZ, which is 100 whatever the kernel's own HZ. */
#define NS_PER_TICK INT64_C(10000000)
