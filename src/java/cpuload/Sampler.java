package cpuload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ref.Cleaner;

/**
 * Measures one target against a baseline of its own, which is first taken when it is made.
 *
 * <p>A sampler is thread-safe, {@link #close()} included. It holds native memory but no open file,
 * so it may stay open across a checkpoint. Where the native library cannot be loaded, every reading
 * is {@link Status#UNSUPPORTED} and gives the reason.
 */
public final class Sampler implements AutoCloseable {
    private static final Cleaner CLEANER = Cleaner.create();

    private final long handle;
    private final Cleaner.Cleanable cleanable;
    private boolean closed;

    private Sampler(int target, int pid, byte[] cgroup) {
        long created = Native.LOADED ? create(target, pid, cgroup) : 0;
        handle = created;
        cleanable = CLEANER.register(this, () -> {
            if (Native.LOADED) {
                Native.freeSampler(created);
            }
        });
        reset();
    }

    /**
     * Measures this process.
     *
     * @return a new sampler
     */
    public static Sampler ofProcess() {
        return new Sampler(Native.PROCESS, 0, null);
    }

    /**
     * Measures another process, until it exits or is replaced.
     *
     * @param pid its id
     * @return a new sampler
     * @throws IllegalArgumentException if no process can have this id
     */
    public static Sampler ofProcess(long pid) {
        return new Sampler(Native.PROCESS, checked(pid), null);
    }

    /**
     * Measures a process with its live descendants and the children that they have reaped.
     *
     * @param pid its id
     * @return a new sampler
     * @throws IllegalArgumentException if no process can have this id
     */
    public static Sampler ofTree(long pid) {
        return new Sampler(Native.TREE, checked(pid), null);
    }

    /**
     * Measures the whole machine.
     *
     * @return a new sampler
     */
    public static Sampler ofSystem() {
        return new Sampler(Native.SYSTEM, 0, null);
    }

    /**
     * Measures whichever cgroup this process is in.
     *
     * @return a new sampler
     */
    public static Sampler ofContainer() {
        return new Sampler(Native.CGROUP, 0, null);
    }

    /**
     * Measures what {@link CpuLoad#getCpuLoad()} does.
     *
     * @return a new sampler
     */
    public static Sampler ofEnvironment() {
        return new Sampler(Native.ENVIRONMENT, 0, null);
    }

    /**
     * Measures a cgroup.
     *
     * @param path as {@code /proc/PID/cgroup} shows it, or a folder below a cgroup mount
     * @return a new sampler
     * @throws IllegalArgumentException if no cgroup can have this path
     */
    public static Sampler ofCgroup(String path) {
        if (path.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("the cgroup's path holds a NUL");
        }
        return new Sampler(Native.CGROUP, 0, (path + '\0').getBytes(UTF_8));
    }

    /**
     * Ends a window and starts the next.
     *
     * @return the window's figures, or the reason why it has none
     * @throws IllegalStateException if the sampler is closed
     */
    public synchronized Reading sample() {
        requireOpen();
        if (!Native.LOADED) {
            return new Reading(Status.UNSUPPORTED, Native.FAILURE, -1, -1, -1, -1, -1,
                    Limit.UNKNOWN, "", -1, -1, -1);
        }
        return Native.sample(handle);
    }

    /**
     * Takes a new baseline. Straight after a restore, this spares the sampler its one -1.
     *
     * @return {@link Status#OK}, or why there is no baseline
     * @throws IllegalStateException if the sampler is closed
     */
    public synchronized Status reset() {
        requireOpen();
        return Native.LOADED ? Status.of(Native.reset(handle)) : Status.UNSUPPORTED;
    }

    /** Waits for a sample in progress and frees the native memory. Closing twice is harmless. */
    @Override
    public synchronized void close() {
        closed = true;
        cleanable.clean();
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the sampler is closed");
        }
    }

    private static int checked(long pid) {
        if (pid < 1 || pid > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("not a process id: " + pid);
        }
        return (int) pid;
    }

    private static long create(int target, int pid, byte[] cgroup) {
        long[] created = new long[1];
        int status = Native.newSampler(target, pid, cgroup, created);
        return switch (Status.of(status)) {
            case OK -> created[0];
            case NO_MEMORY -> throw new OutOfMemoryError("no native memory for a sampler");
            default -> throw new IllegalArgumentException(Native.statusText(status));
        };
    }
}
