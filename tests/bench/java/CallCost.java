import com.sun.management.OperatingSystemMXBean;
import cpuload.CpuLoad;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.function.DoubleSupplier;

/**
 * Usage: CallCost METHOD PAUSE_MS CALLS EARLIER_CALLS. Prints the median nanoseconds of ours, then
 * of the JDK's.
 */
public final class CallCost {
    private CallCost() {}

    public static void main(String[] arguments) throws InterruptedException {
        var jdk = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        DoubleSupplier[] sides = switch (arguments[0]) {
            case "getProcessCpuLoad" ->
                new DoubleSupplier[] {CpuLoad::getProcessCpuLoad, jdk::getProcessCpuLoad};
            case "getCpuLoad" -> new DoubleSupplier[] {CpuLoad::getCpuLoad, jdk::getCpuLoad};
            default -> throw new IllegalArgumentException(arguments[0]);
        };
        long pauseMillis = Long.parseLong(arguments[1]);
        long[][] nanos = new long[sides.length][Integer.parseInt(arguments[2])];

        for (int i = 0; i < Integer.parseInt(arguments[3]); i++) {
            for (DoubleSupplier side : sides) {
                time(side);
            }
        }
        for (int i = 0; i < nanos[0].length; i++) {
            for (int side = 0; side < sides.length; side++) {
                Thread.sleep(pauseMillis);
                nanos[side][i] = time(sides[side]);
            }
        }
        Thread.sleep(pauseMillis);
        if (sides[0].getAsDouble() < 0) {
            throw new IllegalStateException("cpuload gives no figure, so its time means nothing");
        }
        for (long[] times : nanos) {
            Arrays.sort(times);
            System.out.println(times[times.length / 2]);
        }
    }

    private static long time(DoubleSupplier side) {
        long start = System.nanoTime();
        side.getAsDouble();
        return System.nanoTime() - start;
    }
}
