/* Storage that keeps its room between samples, so that steady ones allocate nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct array {
	void *items;
	uint32_t count;
	uint32_t capacity;
};

bool cl_array_reserve(struct array *array, size_t count, size_t item_size);
/* Appends a zeroed item. NULL when out of memory. */
void *cl_array_push(struct array *array, size_t item_size);
/* Gives back room after a peak. */
void cl_array_trim(struct array *array, size_t item_size);
void cl_array_swap(struct array *one, struct array *other);
void cl_array_free(struct array *array);

/* For items that begin with an int32_t id. */
void cl_array_sort_by_id(struct array *array, size_t item_size);
/* NULL if no item has the id. `hint` is where the last search ended, and speeds up a walk. */
void *cl_array_find_id(const struct array *array, size_t item_size, int32_t id, uint32_t *hint);

/* An array of char that holds a string. */
bool cl_text_set(struct array *text, const char *bytes, size_t length);

static inline const char *text_of(const struct array *text)
{
	return text->count ? text->items : "";
}
