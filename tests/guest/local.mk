EXTRA_DIST += tests/guest/init tests/guest/inside.py tests/guest/test_guest.py

SLOW_CHECKS += check-guest

check-guest: tests/support/subject
	$(RUN_TEST) $(top_srcdir)/tests/guest/test_guest.py
