package cpuload;

import java.util.Optional;

/**
 * Stand-ins for the CPU methods of {@code com.sun.management.OperatingSystemMXBean} that stay right
 * across checkpoint and restore.
 *
 * <p>A figure is true or it is -1. No figure spans a restore: the first call after one gives -1,
 * and the next is good. All methods are thread-safe, and the three getters allocate nothing. Where
 * the native library cannot be loaded they give -1, and {@link #unavailableReason()} says why.
 *
 * <p>All callers of a getter share its baseline. For one of your own, and for the reason behind a
 * -1, use a {@link Sampler}.
 */
public final class CpuLoad {
    private static final int MAX_FIRST_WINDOWS = 4;

    private static volatile boolean processHasBaseline;
    private static volatile boolean environmentHasBaseline;
    private static volatile Bean bean;

    private CpuLoad() {}

    /**
     * Returns this process's load since the previous call, against the CPUs and the quota that it
     * may use. The first call waits 20 ms, so that it has a figure. Later calls that come sooner
     * than that repeat the last one.
     *
     * @return a load from 0 to 1, or -1
     */
    public static double getProcessCpuLoad() {
        if (!Native.LOADED) {
            return -1;
        }
        boolean isFirst = !processHasBaseline;
        double load = Native.processLoad();
        if (isFirst) {
            if (load < 0) {
                Window.waitOut();
                load = Native.processLoad();
            }
            processHasBaseline = true;
        }
        return load;
    }

    /**
     * Returns the load of this process's cgroup if that is under a quota or a cpuset, and otherwise
     * the machine's. Its windows are like those of {@link #getProcessCpuLoad()}.
     *
     * @return a load from 0 to 1, or -1
     */
    public static double getCpuLoad() {
        if (!Native.LOADED) {
            return -1;
        }
        boolean isFirst = !environmentHasBaseline;
        double load = Native.environmentLoad();
        if (isFirst) {
            // /proc/stat counts whole ticks, and on few CPUs so short a window can hold none.
            for (int window = 0; window < MAX_FIRST_WINDOWS && load < 0; window++) {
                Window.waitOut();
                load = Native.environmentLoad();
            }
            environmentHasBaseline = true;
        }
        return load;
    }

    /**
     * Returns the CPU time that this process has used. It never falls, restores included.
     *
     * @return nanoseconds, or -1
     */
    public static long getProcessCpuTime() {
        return Native.LOADED ? Native.processTime() : -1;
    }

    /**
     * Waits for samples in progress and records the CPU time. Until {@link #afterRestore()} or a
     * restore, samples open no file and give -1. Optional, except around a whole-VM snapshot.
     */
    public static void beforeCheckpoint() {
        if (Native.LOADED) {
            Native.beforeCheckpoint();
        }
    }

    /**
     * Takes new baselines for the getters and the MXBean, so that 20 ms later their figures are
     * good instead of -1. Harmless alone, or after an aborted checkpoint.
     */
    public static void afterRestore() {
        if (Native.LOADED) {
            Native.afterRestore();
        }
        if (bean != null) {
            bean.reset();
        }
    }

    /**
     * Registers a {@link CpuLoadMXBean} with the platform's MBean server, unless it is there
     * already. The first call waits 20 ms, so that the first values are figures.
     */
    public static synchronized void registerMXBean() {
        if (bean == null) {
            bean = new Bean();
            Window.waitOut();
        }
        bean.register();
    }

    /**
     * Says why every figure is -1 on this platform.
     *
     * @return why the native library could not be loaded; empty if it was
     */
    public static Optional<String> unavailableReason() {
        return Optional.ofNullable(Native.FAILURE);
    }
}
