package cpuload;

/** The library's shortest window. */
final class Window {
    private static final long MILLIS = 20;

    private Window() {}

    /** An interrupt does not cut the wait short, and stays set for the caller. */
    static void waitOut() {
        boolean interrupted = false;
        while (true) {
            try {
                Thread.sleep(MILLIS);
                break;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
