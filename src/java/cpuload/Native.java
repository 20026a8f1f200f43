package cpuload;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The C library, as jni.c binds it. Call a native method only if {@link #LOADED}. */
final class Native {
    /** Why the library could not be loaded, or null. */
    static final String FAILURE = Loader.load();
    static final boolean LOADED = FAILURE == null;

    // enum cpuload_target
    static final int PROCESS = 0;
    static final int SYSTEM = 1;
    static final int CGROUP = 2;
    static final int ENVIRONMENT = 3;
    static final int TREE = 4;

    private Native() {}

    static native double processLoad();

    static native double environmentLoad();

    static native long processTime();

    static native void beforeCheckpoint();

    static native void afterRestore();

    static native long discardedWindows(int status);

    static native int newSampler(int target, int pid, byte[] cgroup, long[] handle);

    static native void freeSampler(long handle);

    static native int reset(long handle);

    static native Reading sample(long handle);

    static native String statusText(int status);

    /** Called by {@link #sample}. */
    private static Reading makeReading(int status, int limitStatus, byte[] failedPath, byte[] error,
            double load, double cores, double capacity, double cpuSeconds, long windowNanos,
            int limit, byte[] limitPath, double quota, double throttled, long throttledNanos) {
        StringBuilder reason = new StringBuilder();
        if (Status.of(status) != Status.OK) {
            reason.append(statusText(status));
        } else if (Status.of(limitStatus) != Status.OK) {
            reason.append("the cgroup's limits are unknown: ").append(statusText(limitStatus));
        }
        for (byte[] detail : new byte[][] {failedPath, error}) {
            if (detail != null) {
                reason.append(": ").append(text(detail));
            }
        }
        return new Reading(Status.of(status), reason.toString(), load, cores, capacity, cpuSeconds,
                windowNanos, Limit.of(limit), text(limitPath), quota, throttled, throttledNanos);
    }

    private static String text(byte[] bytes) {
        return bytes == null ? "" : new String(bytes, UTF_8);
    }
}
