import com.sun.management.OperatingSystemMXBean;
import cpuload.CpuLoad;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;

/** Works half of the time, and answers each line with its load: the JDK's figure, then ours. */
public final class HalfBusy {
    private static final long SLICE_NANOS = 5_000_000;

    private HalfBusy() {}

    public static void main(String[] arguments) throws Exception {
        Thread worker = new Thread(HalfBusy::work);
        worker.setDaemon(true);
        worker.start();

        var jdk = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        while (System.in.read() >= 0) {
            System.out.println(jdk.getProcessCpuLoad() + " " + CpuLoad.getProcessCpuLoad());
        }
    }

    private static void work() {
        while (true) {
            long start = System.nanoTime();
            while (System.nanoTime() - start < SLICE_NANOS) {
                Thread.onSpinWait();
            }
            LockSupport.parkNanos(SLICE_NANOS);
        }
    }
}
