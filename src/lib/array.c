#include "array.h"

#include "kernel/sys.h"

#include <stdlib.h>
#include <string.h>

/* Rows are kept for good, so a quarter is all the slack that they get. */
static size_t with_slack(size_t count)
{
	return count + count / 4 + 2;
}

static bool resize(struct array *array, size_t capacity, size_t item_size)
{
	if (capacity > UINT32_MAX || capacity > SIZE_MAX / item_size)
		return false;
	void *items = cl_sys_realloc(array->items, capacity * item_size);
	if (!items)
		return false;
	array->items = items;
	array->capacity = (uint32_t)capacity;
	return true;
}

bool cl_array_reserve(struct array *array, size_t count, size_t item_size)
{
	return count <= array->capacity || resize(array, with_slack(count), item_size);
}

void *cl_array_push(struct array *array, size_t item_size)
{
	if (!cl_array_reserve(array, (size_t)array->count + 1, item_size))
		return NULL;
	return memset((char *)array->items + array->count++ * item_size, 0, item_size);
}

void cl_array_trim(struct array *array, size_t item_size)
{
	if (array->capacity > 2 * with_slack(array->count) + 64)
		resize(array, with_slack(array->count), item_size);
}

void cl_array_swap(struct array *one, struct array *other)
{
	struct array held = *one;

	*one = *other;
	*other = held;
}

void cl_array_free(struct array *array)
{
	free(array->items);
	*array = (struct array){0};
}

static int32_t *id_at(const struct array *array, size_t item_size, size_t index)
{
	return (int32_t *)((char *)array->items + index * item_size);
}

static int order_by_id(const void *one, const void *other)
{
	int32_t left = *(const int32_t *)one;
	int32_t right = *(const int32_t *)other;

	return (left > right) - (left < right);
}

void cl_array_sort_by_id(struct array *array, size_t item_size)
{
	for (size_t i = 1; i < array->count; i++) {
		if (*id_at(array, item_size, i - 1) > *id_at(array, item_size, i)) {
			qsort(array->items, array->count, item_size, order_by_id);
			return;
		}
	}
}

void *cl_array_find_id(const struct array *array, size_t item_size, int32_t id, uint32_t *hint)
{
	if (hint && *hint < array->count && *id_at(array, item_size, *hint) == id)
		return id_at(array, item_size, (*hint)++);
	if (!array->count)
		return NULL;

	char *found = bsearch(&id, array->items, array->count, item_size, order_by_id);
	if (found && hint)
		*hint = (uint32_t)((size_t)(found - (char *)array->items) / item_size) + 1;
	return found;
}

bool cl_text_set(struct array *text, const char *bytes, size_t length)
{
	text->count = 0;
	if (!cl_array_reserve(text, length + 1, 1))
		return false;
	memcpy(text->items, bytes, length);
	((char *)text->items)[length] = '\0';
	text->count = (uint32_t)length;
	return true;
}
