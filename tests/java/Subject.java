import com.sun.management.OperatingSystemMXBean;
import cpuload.CpuLoad;
import cpuload.CpuLoadMXBean;
import cpuload.Reading;
import cpuload.Sampler;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import javax.management.JMX;
import javax.management.ObjectName;

/** The JVM that is dumped and restored. It answers each line of standard input with one line. */
public final class Subject {
    private final OperatingSystemMXBean jdk =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final Sampler sampler = Sampler.ofProcess();
    private final CpuLoadMXBean bean;

    private Subject() throws Exception {
        CpuLoad.registerMXBean();
        bean = JMX.newMXBeanProxy(ManagementFactory.getPlatformMBeanServer(),
                new ObjectName(CpuLoadMXBean.NAME), CpuLoadMXBean.class);
    }

    public static void main(String[] arguments) throws Exception {
        Subject subject = new Subject();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            switch (words[0]) {
                case "work" -> work(Double.parseDouble(words[1]));
                case "before" -> CpuLoad.beforeCheckpoint();
                case "after" -> CpuLoad.afterRestore();
                default -> System.out.print(subject.sample());
            }
            System.out.println();
        }
    }

    private static void work(double cpuSeconds) {
        var threads = ManagementFactory.getThreadMXBean();
        long end = threads.getCurrentThreadCpuTime() + (long) (cpuSeconds * 1e9);
        while (threads.getCurrentThreadCpuTime() < end) {
            Thread.onSpinWait();
        }
    }

    private String sample() {
        Reading reading = sampler.sample();
        return "process=" + CpuLoad.getProcessCpuLoad()
                + "\tenvironment=" + CpuLoad.getCpuLoad()
                + "\ttime=" + CpuLoad.getProcessCpuTime()
                + "\tjdk_process=" + jdk.getProcessCpuLoad()
                + "\tjdk_environment=" + jdk.getCpuLoad()
                + "\tjdk_time=" + jdk.getProcessCpuTime()
                + "\tbean_process=" + bean.getProcessCpuLoad()
                + "\tbean_environment=" + bean.getCpuLoad()
                + "\tdiscarded=" + bean.getDiscardedWindows()
                + "\tstatus=" + reading.status()
                + "\tload=" + reading.load()
                + "\tcores=" + reading.cores()
                + "\tcapacity=" + reading.capacity()
                + "\tcpu_seconds=" + reading.cpuSeconds()
                + "\twindow=" + reading.windowNanos()
                + "\tlimit=" + reading.limit()
                + "\tlimit_path=" + reading.limitPath()
                + "\tquota=" + reading.quota()
                + "\tthrottled=" + reading.throttled()
                + "\tthrottled_time=" + reading.throttledNanos();
    }
}
