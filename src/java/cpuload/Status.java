package cpuload;

/** Why a window has a figure or has none. The order is that of {@code enum cpuload_status}. */
public enum Status {
    /** The figures are good. */
    OK,
    /** The window is under 20 ms: the baseline stays, and the last figures (or -1) are repeated. */
    TOO_SOON,
    /** There was no baseline. */
    NOT_YET,
    /** This process was restored from a checkpoint. */
    RESTORED,
    /** The baseline was taken before a fork. */
    FORKED,
    /** The target was restored, or another process or cgroup took its place. */
    REPLACED,
    /** The process is now accounted in another cgroup. */
    MOVED,
    /** A CPU went offline or came back. */
    CPUS_CHANGED,
    /** A CPU time counter went backwards. */
    COUNTER_FELL,
    /** The clock went backwards. */
    CLOCK_FELL,
    /** The counters do not fit the time that passed. */
    IMPLAUSIBLE,
    /** The sample came between the two hooks. */
    CHECKPOINTING,
    /** There is no such process or cgroup. */
    EXITED,
    /** The target may not be read. */
    DENIED,
    /** This platform, kernel or sandbox does not offer the figure. */
    UNSUPPORTED,
    /** The id is that of a thread. */
    NOT_A_PROCESS,
    /** Under cgroup v1, CPU time is accounted in another group than it is limited in. */
    CGROUP_MISMATCH,
    /** No mount shows the cgroup. */
    CGROUP_HIDDEN,
    /** A file could not be read. */
    READ_FAILED,
    /** A file is not in the kernel's format. */
    MALFORMED,
    /** A file or an argument is past a size limit. */
    TOO_LARGE,
    /** Native memory ran out. */
    NO_MEMORY,
    /** An argument is invalid. */
    INVALID_ARGUMENT;

    private static final Status[] BY_CODE = values();

    static Status of(int code) {
        return BY_CODE[code];
    }
}
