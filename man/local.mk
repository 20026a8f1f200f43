# A page that holds one .so line is a link to the page that describes its function.
dist_man_MANS += \
	man/cpuload_after_restore.3 \
	man/cpuload_before_checkpoint.3 \
	man/cpuload_cgroup_path.3 \
	man/cpuload_container.3 \
	man/cpuload_discarded_ns.3 \
	man/cpuload_discarded_windows.3 \
	man/cpuload_environment.3 \
	man/cpuload_failed_path.3 \
	man/cpuload_limit_path.3 \
	man/cpuload_name.3 \
	man/cpuload_process.3 \
	man/cpuload_process_time_ns.3 \
	man/cpuload_row.3 \
	man/cpuload_row_count.3 \
	man/cpuload_row_inspect.3 \
	man/cpuload_sample.3 \
	man/cpuload_sampler_free.3 \
	man/cpuload_sampler_new.3 \
	man/cpuload_sampler_reset.3 \
	man/cpuload_sampler_set_pid.3 \
	man/cpuload_set_log.3 \
	man/cpuload_status_name.3 \
	man/cpuload_status_text.3 \
	man/cpuload_system.3 \
	man/cpuload_version.3 \
	man/libcpuload.3
