#pragma once

#include <check.h>

/* Each program defines this for main.c. */
void add_cases(TCase *cases);
