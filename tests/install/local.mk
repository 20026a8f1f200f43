# What users get: the ABI, the examples, the manual and the installation.
install_tests = \
	tests/install/test_ctypes.py \
	tests/install/test_examples.py \
	tests/install/test_man_pages.py \
	tests/install/test_manual.py
TESTS += $(install_tests)
TEST_VARIABLES += CPULOAD_CC='$(CC) $(CFLAGS) $(LDFLAGS)'
EXTRA_DIST += $(install_tests) tests/install/User.java tests/install/test_install.py \
	tests/install/user.c

if HAVE_CHECK
abi_tests = tests/install/test-struct-size tests/install/test-unload
check_PROGRAMS += $(abi_tests)
TESTS += $(abi_tests)
abi_main = tests/install/cases.h tests/install/main.c
tests_install_test_struct_size_SOURCES = tests/install/test-struct-size.c $(abi_main)
tests_install_test_struct_size_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_install_test_struct_size_LDADD = libcpuload.la $(CHECK_LIBS)
tests_install_test_unload_SOURCES = tests/install/test-unload.c $(abi_main)
tests_install_test_unload_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_install_test_unload_LDADD = $(CHECK_LIBS)
endif

SLOW_CHECKS += check-install
check-install: dist
	CPULOAD_TARBALL='$(abs_top_builddir)/$(distdir).tar.gz' \
		$(RUN_TEST) $(top_srcdir)/tests/install/test_install.py
