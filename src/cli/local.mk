if HAVE_CLI
bin_PROGRAMS += cpuload
cpuload_CPPFLAGS = $(AM_CPPFLAGS) $(JSON_C_CFLAGS) $(LIBPROC2_CFLAGS)
# Only libcpuload is linked statically: a start then loads one library less.
cpuload_LDFLAGS = -static
cpuload_LDADD = libcpuload.la $(JSON_C_LIBS) $(DLOPEN_LIBS)
cpuload_SOURCES = \
	src/cli/cadence.c src/cli/cadence.h \
	src/cli/cells.c src/cli/cells.h \
	src/cli/columns.c src/cli/columns.h \
	src/cli/command.c src/cli/command.h \
	src/cli/escape.c src/cli/escape.h \
	src/cli/explain.c \
	src/cli/fields.c src/cli/fields.h \
	src/cli/finder.c src/cli/finder.h \
	src/cli/format_csv.c \
	src/cli/format_json.c \
	src/cli/format_prometheus.c \
	src/cli/format_table.c \
	src/cli/help.c src/cli/help.h \
	src/cli/main.c \
	src/cli/message.c src/cli/message.h \
	src/cli/number.c src/cli/number.h \
	src/cli/options.c src/cli/options.h \
	src/cli/output.c src/cli/output.h \
	src/cli/pidfile.c src/cli/pidfile.h \
	src/cli/rows.c src/cli/rows.h \
	src/cli/screen.c src/cli/screen.h \
	src/cli/signals.c src/cli/signals.h \
	src/cli/summary.c src/cli/summary.h \
	src/cli/tally.c src/cli/tally.h \
	src/cli/targets.c src/cli/targets.h \
	src/cli/text.c src/cli/text.h \
	src/cli/watch.c src/cli/watch.h \
	src/cli/formats.h

dist_man_MANS += src/cli/cpuload.1

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = src/cli/cpuload.bash
endif
