import cpuload.CpuLoad;
import cpuload.Reading;
import cpuload.Sampler;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Prints what a new JVM's first calls give, and what they leave behind. */
public final class FirstCalls {
    private FirstCalls() {}

    public static void main(String[] arguments) throws Exception {
        TreeSet<String> before = openFiles();
        System.out.println("process=" + CpuLoad.getProcessCpuLoad());
        System.out.println("environment=" + CpuLoad.getCpuLoad());
        System.out.println("time=" + CpuLoad.getProcessCpuTime());
        System.out.println("unavailable=" + CpuLoad.unavailableReason().orElse(""));
        CpuLoad.beforeCheckpoint();
        CpuLoad.afterRestore();
        try (Sampler sampler = Sampler.ofProcess()) {
            Thread.sleep(25);
            Reading reading = sampler.sample();
            System.out.println("status=" + reading.status());
            System.out.println("reason=" + reading.reason());
        }

        TreeSet<String> opened = openFiles();
        opened.removeAll(before);
        System.out.println("opened=" + String.join(",", opened));
        System.out.println("mapped=" + Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("libcpuload"))
                .map(line -> line.substring(line.indexOf('/'))).distinct()
                .collect(Collectors.joining(",")));
    }

    private static TreeSet<String> openFiles() throws Exception {
        TreeSet<String> targets = new TreeSet<>();
        for (File link : new File("/proc/self/fd").listFiles()) {
            try {
                targets.add(Files.readSymbolicLink(link.toPath()).toString());
            } catch (NoSuchFileException e) {
                // The descriptor of the listing itself.
            }
        }
        // The JVM looks at its own limits now and then.
        targets.removeIf(target -> target.startsWith("/sys/fs/cgroup"));
        return targets;
    }
}
