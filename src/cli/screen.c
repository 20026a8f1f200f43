#include "screen.h"

#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#include "escape.h"

void screen_open(struct screen *screen, int fd)
{
	*screen = (struct screen){
		.fd = fd, .is_terminal = isatty(fd), .columns = INT_MAX, .lines = INT_MAX};
	if (!screen->is_terminal)
		return;

	const char *no_color = getenv("NO_COLOR");
	const char *term = getenv("TERM");

	screen->has_colour = !(no_color && *no_color) && !(term && strcmp(term, "dumb") == 0);
	/* Only the character set: numbers never follow the locale. */
	screen->has_unicode = setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
	screen_measure(screen);
}

void screen_measure(struct screen *screen)
{
	struct winsize size = {0};

	if (!screen->is_terminal)
		return;
	ioctl(screen->fd, TIOCGWINSZ, &size);

	/* A serial line has no size. */
	int columns = size.ws_col ? size.ws_col : 80;

	if (columns != screen->columns)
		screen->lines_since_header = 0;
	screen->columns = columns;
	screen->lines = size.ws_row ? size.ws_row : 24;
}

void screen_add_style(struct text *out, const struct screen *screen, enum style style)
{
	static const char *const sequences[] = {
		[STYLE_PLAIN] = "\033[0m", [STYLE_HEADER] = "\033[1m",
		[STYLE_CALM] = "\033[32m", [STYLE_WARM] = "\033[33m",
		[STYLE_HOT] = "\033[31m",  [STYLE_EVENT] = "\033[1;7;33m",
	};

	if (screen->has_colour)
		text_add(out, sequences[style]);
}

/* How many bytes of escaped text fit in `*columns`, which becomes the number that they take. */
static size_t fit(const char *text, int *columns)
{
	size_t length = 0;
	int used = 0;

	while (text[length]) {
		wchar_t character = 0;
		int size = text[length] & 0x80 ? mbtowc(&character, text + length, MB_LEN_MAX) : 1;
		int width = size > 1 ? wcwidth(character) : 1;

		/* A character newer than the C library is most likely an emoji. */
		if (width < 0)
			width = 2;
		if (used + width > *columns)
			break;
		used += width;
		length += size > 1 ? (size_t)size : 1;
	}
	*columns = used;
	return length;
}

static void add_escaped(struct text *out, const struct screen *screen, const char *raw)
{
	escape(out, raw,
	       screen->is_terminal && !screen->has_unicode ? ESCAPE_NON_ASCII : ESCAPE_CONTROLS);
}

int screen_add_clipped(struct text *out, const struct screen *screen, const char *raw, int columns)
{
	size_t start = out->length;
	int used = columns;

	add_escaped(out, screen, raw);
	if (out->length == start)
		return 0;
	if (!out->bytes[start + fit(out->bytes + start, &used)])
		return used;
	used = columns - 1;
	text_truncate(out, start + fit(out->bytes + start, &used));
	text_add(out, screen->has_unicode ? "…" : "~");
	return used + 1;
}

void screen_add_paragraph(struct text *out, const struct screen *screen, int indent,
			  const char *raw)
{
	struct text escaped = {0};

	add_escaped(&escaped, screen, raw);
	for (const char *rest = text_string(&escaped); *rest; rest += strspn(rest, " ")) {
		int columns = screen->columns - indent > 2 ? screen->columns - indent : 2;
		size_t length = fit(rest, &columns);
		const char *space = rest[length] ? memrchr(rest + 1, ' ', length) : NULL;

		if (space)
			length = (size_t)(space - rest);
		text_repeat(out, " ", indent);
		text_add_bytes(out, rest, length);
		text_add_char(out, '\n');
		rest += length;
	}
	text_free(&escaped);
}
