#include "mounts.h"

#include "file.h"
#include "scan.h"

#include <errno.h>

static const char *string_at(const struct mounts *mounts, uint32_t offset)
{
	return (const char *)mounts->strings.items + offset;
}

static bool is_octal_escape(const char *text)
{
	return text[0] == '\\' && text[1] >= '0' && text[1] <= '3' && text[2] >= '0' &&
	       text[2] <= '7' && text[3] >= '0' && text[3] <= '7';
}

/* Copies the field at the cursor without its \040 escapes. */
static bool keep_field(struct array *strings, const char **cursor, uint32_t *offset)
{
	const char *text = *cursor;
	const char *end = strchrnul(text, ' ');

	if (!cl_array_reserve(strings, strings->count + (size_t)(end - text) + 1, 1))
		return false;
	*offset = strings->count;

	char *bytes = strings->items;
	while (text < end) {
		if (is_octal_escape(text)) {
			bytes[strings->count++] = (char)((text[1] - '0') << 6 |
							 (text[2] - '0') << 3 | (text[3] - '0'));
			text += 4;
		} else {
			bytes[strings->count++] = *text++;
		}
	}
	bytes[strings->count++] = '\0';
	*cursor = *end ? end + 1 : end;
	return true;
}

/* What follows " - " is TYPE SOURCE OPTIONS, and the source may be empty. */
static unsigned hierarchies_of(const char *type)
{
	if (scan_literal(&type, "cgroup2 "))
		return 1U << V2;
	if (!scan_literal(&type, "cgroup "))
		return 0;

	const char *options = strchrnul(type, ' ');
	options = skip_blanks(options);
	return cl_controllers_in(options, strcspn(options, " \r"));
}

/* ID PARENT DEVICE ROOT POINT OPTIONS [OPTIONAL...] - TYPE SOURCE OPTIONS */
static int visit_line(void *state, const struct line *line)
{
	struct mounts *mounts = state;
	const char *cursor = line->text;
	const char *separator = strstr(cursor, " - ");
	unsigned hierarchies = separator ? hierarchies_of(separator + 3) : 0;

	if (!hierarchies)
		return VISIT_MORE;
	if (line->cut || mounts->list.count == MAX_CGROUP_MOUNTS)
		return CPULOAD_TOO_LARGE;
	if (!skip_fields(&cursor, 3) || !scan_literal(&cursor, " ") || *cursor != '/')
		return CPULOAD_MALFORMED;

	struct mount parsed = {.hierarchies = hierarchies};
	if (!keep_field(&mounts->strings, &cursor, &parsed.root) ||
	    !keep_field(&mounts->strings, &cursor, &parsed.point))
		return CPULOAD_NO_MEMORY;

	struct mount *mount = cl_array_push(&mounts->list, sizeof(*mount));
	if (!mount)
		return CPULOAD_NO_MEMORY;
	*mount = parsed;
	return VISIT_MORE;
}

static int read_mountinfo(const struct source *source, const char *name, struct mounts *mounts)
{
	struct path path;

	mounts->list.count = 0;
	mounts->strings.count = 0;
	cl_path_start(&path, source, name);

	int status = cl_read_lines(source, &path, visit_line, mounts);
	if (status)
		mounts->list.count = 0;
	return status;
}

int cl_read_mounts(const struct source *source, struct mounts *mounts)
{
	if (source->root)
		return read_mountinfo(source, "/proc/1/mountinfo", mounts);

	int status = read_mountinfo(source, "/proc/self/mountinfo", mounts);
	/* A main thread that has ended has no mount namespace. */
	if (status && source->failure->error_number == EINVAL)
		return read_mountinfo(source, "/proc/thread-self/mountinfo", mounts);
	return status;
}

void cl_mounts_free(struct mounts *mounts)
{
	cl_array_free(&mounts->list);
	cl_array_free(&mounts->strings);
}

/* The root counts as empty, so that a folder and a path can be joined as they are. */
static size_t joinable_length(const char *path)
{
	return path[0] == '/' && !path[1] ? 0 : strlen(path);
}

bool cl_is_within(const char *path, const char *ancestor)
{
	size_t length = joinable_length(ancestor);

	return !strncmp(path, ancestor, length) && (path[length] == '/' || !path[length]);
}

static bool is_covered(const struct mounts *mounts, size_t index)
{
	const struct mount *list = mounts->list.items;
	const char *point = string_at(mounts, list[index].point);

	for (size_t later = index + 1; later < mounts->list.count; later++)
		if (!strcmp(point, string_at(mounts, list[later].point)))
			return true;
	return false;
}

bool cl_locate_cgroup(const struct mounts *mounts, enum hierarchy hierarchy, const char *path,
		      struct place *place)
{
	const struct mount *list = mounts->list.items;

	*place = (struct place){hierarchy, NULL, path, joinable_length(path), SIZE_MAX};
	for (size_t i = 0; i < mounts->list.count && place->hidden; i++) {
		if (!(list[i].hierarchies & 1U << hierarchy))
			continue;

		const char *root = string_at(mounts, list[i].root);
		size_t hidden = joinable_length(root);
		/* A path outside the reader's cgroup namespace begins with "/..". */
		if (hidden < place->hidden && cl_is_within(path, root) &&
		    !cl_is_within(path + hidden, "/..") && !is_covered(mounts, i)) {
			place->mount_point = string_at(mounts, list[i].point);
			place->hidden = hidden;
		}
	}
	return place->mount_point != NULL;
}

void cl_path_of_place(struct path *path, const struct source *source, const struct place *place,
		      const char *name)
{
	cl_path_start(path, source, place->mount_point);
	cl_path_add_bytes(path, place->path + place->hidden, place->length - place->hidden);
	cl_path_add(path, name);
}

static void join(struct path *path, const char *root, const char *below)
{
	path->length = 0;
	cl_path_add_bytes(path, root, joinable_length(root));
	cl_path_add_bytes(path, below, joinable_length(below));
	if (!path->length)
		cl_path_add(path, "/");
}

unsigned cl_resolve_cgroup_name(const struct mounts *mounts, const char *name, struct path *path)
{
	const struct mount *list = mounts->list.items;
	const struct mount *named = NULL;
	const char *only_root = NULL;
	size_t named_length = 0;
	bool is_shown = false;
	unsigned accounting = 1U << V2;

	for (size_t i = 0; i < mounts->list.count; i++)
		if (list[i].hierarchies & 1U << V1_CPUACCT)
			accounting = 1U << V1_CPUACCT;

	for (size_t i = 0; i < mounts->list.count; i++) {
		const char *point = string_at(mounts, list[i].point);

		if (cl_is_within(name, point) && strlen(point) >= named_length) {
			named = &list[i];
			named_length = joinable_length(point);
		}
		if (list[i].hierarchies & accounting) {
			only_root = string_at(mounts, list[i].root);
			is_shown |= cl_is_within(name, only_root);
		}
	}

	if (named)
		join(path, string_at(mounts, named->root), name + named_length);
	else
		join(path, is_shown || !only_root ? "" : only_root, name);
	return named ? named->hierarchies : 0;
}
