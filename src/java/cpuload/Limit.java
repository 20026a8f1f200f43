package cpuload;

/** What sets a capacity. The order is that of {@code enum cpuload_limit}. */
public enum Limit {
    /** The reading has no capacity. */
    UNKNOWN,
    /** The number of online CPUs. */
    CPUS,
    /** The CPUs that the threads may run on. */
    AFFINITY,
    /** The cpuset of the cgroup at {@link Reading#limitPath()}. */
    CPUSET,
    /** The quota of the cgroup at {@link Reading#limitPath()}. */
    QUOTA,
    /** The target is a thread or a CPU. */
    ONE_CPU;

    private static final Limit[] BY_CODE = values();

    static Limit of(int code) {
        return BY_CODE[code];
    }
}
