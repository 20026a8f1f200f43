CLI_TESTS = \
	tests/cli/test_command.py \
	tests/cli/test_formats.py \
	tests/cli/test_live.py \
	tests/cli/test_output.py \
	tests/cli/test_prometheus.py \
	tests/cli/test_recorded.py \
	tests/cli/test_restore.py \
	tests/cli/test_terminal.py \
	tests/cli/test_usage.py
EXTRA_DIST += $(CLI_TESTS) tests/cli/cli_recording.py tests/cli/cli_rig.py

if HAVE_CLI
TESTS += $(CLI_TESTS)

# The tests run the command as it is installed.
CLI_PREFIX = $(abs_top_builddir)/tests/cli/installed
check_DATA = tests/cli/installed/bin/cpuload
CLEANFILES += tests/cli/installed/bin/cpuload tests/cli/installed/share/man/man1/cpuload.1 \
	tests/cli/installed/share/bash-completion/completions/cpuload.bash

tests/cli/installed/bin/cpuload: cpuload$(EXEEXT) src/cli/cpuload.1 src/cli/cpuload.bash
	$(AM_V_GEN)$(MAKE) -s install-binPROGRAMS install-man1 install-dist_completionDATA DESTDIR= \
		bindir='$(CLI_PREFIX)/bin' mandir='$(CLI_PREFIX)/share/man' \
		datadir='$(CLI_PREFIX)/share' >/dev/null && touch $@
endif

include tests/bench/cli.mk
