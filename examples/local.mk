check_PROGRAMS += \
	examples/busiest-process \
	examples/own-load \
	examples/throttling \
	examples/watch-process
examples_busiest_process_LDADD = libcpuload.la
examples_own_load_LDADD = libcpuload.la
examples_throttling_LDADD = libcpuload.la
examples_watch_process_LDADD = libcpuload.la

EXTRA_DIST += examples/own_load.py
