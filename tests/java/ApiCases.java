import com.sun.management.ThreadMXBean;
import cpuload.CpuLoad;
import cpuload.CpuLoadMXBean;
import cpuload.Limit;
import cpuload.Reading;
import cpuload.Sampler;
import cpuload.Status;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

/** Runs the case that its argument names. A case that passes prints nothing. */
public final class ApiCases {
    private static final ExecutorService POOL = Executors.newFixedThreadPool(4);

    private ApiCases() {}

    public static void main(String[] arguments) throws Exception {
        try {
            ApiCases.class.getDeclaredMethod(arguments[0]).invoke(null);
        } finally {
            POOL.shutdownNow();
        }
    }

    static void printEnums() {
        System.out.println("status=" + Arrays.toString(Status.values()));
        System.out.println("limit=" + Arrays.toString(Limit.values()));
    }

    static void firstCallsAtOnce() throws Exception {
        Callable<Double> call = CpuLoad::getProcessCpuLoad;
        for (Future<Double> load : POOL.invokeAll(Collections.nCopies(4, call))) {
            checkLoad(load.get());
        }
    }

    static void firstCallInterrupted() {
        Thread.currentThread().interrupt();
        checkLoad(CpuLoad.getProcessCpuLoad());
        check(Thread.interrupted(), "the interrupt was lost");
    }

    static void allocation() throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long bytes = -1;
        for (int round = 0; round < 2; round++) {
            Thread.sleep(25);
            long start = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 1000; i++) {
                CpuLoad.getProcessCpuLoad();
                CpuLoad.getCpuLoad();
                CpuLoad.getProcessCpuTime();
            }
            bytes = threads.getCurrentThreadAllocatedBytes() - start;
            check(round > 0 || bytes > 0, "loading the classes was not counted");
        }
        check(bytes == 0, bytes + " bytes were allocated");
    }

    static void betweenHooks() throws Exception {
        checkLoad(CpuLoad.getProcessCpuLoad());
        try (Sampler sampler = Sampler.ofProcess()) {
            CpuLoad.beforeCheckpoint();
            Thread.sleep(25);
            check(CpuLoad.getProcessCpuLoad() == -1, "a figure between the hooks");
            check(CpuLoad.getProcessCpuTime() > 0, "no CPU time between the hooks");
            checkStatus(sampler.sample(), Status.CHECKPOINTING);
            CpuLoad.afterRestore();
            check(sampler.reset() == Status.OK, "no new baseline");
            Thread.sleep(25);
            checkLoad(CpuLoad.getProcessCpuLoad());
            checkStatus(sampler.sample(), Status.OK);
        }
    }

    static void useAfterClose() {
        Sampler sampler = Sampler.ofProcess();
        sampler.close();
        sampler.close();
        checkThrows(IllegalStateException.class, "closed", sampler::sample);
        checkThrows(IllegalStateException.class, "closed", sampler::reset);
    }

    static void raceWithClose() throws Exception {
        for (int round = 0; round < 200; round++) {
            Sampler sampler = Sampler.ofProcess();
            CountDownLatch sampling = new CountDownLatch(2);
            Runnable sampleUntilClosed = () -> checkThrows(IllegalStateException.class, "closed",
                    () -> {
                        while (true) {
                            sampling.countDown();
                            Reading reading = sampler.sample();
                            check(reading.status() == Status.OK
                                    || reading.status() == Status.TOO_SOON, reading.toString());
                        }
                    });
            var readers = List.of(POOL.submit(sampleUntilClosed), POOL.submit(sampleUntilClosed));
            sampling.await();
            Future<?> closer = POOL.submit(sampler::close);
            sampler.close();
            closer.get();
            for (Future<?> reader : readers) {
                reader.get();
            }
        }
    }

    static void badArguments() {
        Class<IllegalArgumentException> bad = IllegalArgumentException.class;
        checkThrows(bad, "not a process id: 0", () -> Sampler.ofProcess(0));
        checkThrows(bad, "not a process id: -3", () -> Sampler.ofTree(-3));
        checkThrows(bad, "not a process id", () -> Sampler.ofProcess((1L << 32) + 1));
        checkThrows(bad, "NUL", () -> Sampler.ofCgroup("/a\0b"));
        checkThrows(bad, "size limit", () -> Sampler.ofCgroup("/a".repeat(1_000_000)));
    }

    static void missingTargets() throws Exception {
        Process child = new ProcessBuilder("sleep", "60").start();
        try (Sampler sampler = Sampler.ofProcess(child.pid())) {
            Thread.sleep(25);
            checkStatus(sampler.sample(), Status.OK);
            child.destroyForcibly().waitFor();
            Thread.sleep(25);
            Reading reading = sampler.sample();
            checkStatus(reading, Status.EXITED);
            check(reading.load() == -1 && reading.reason().contains("exited"), reading.toString());
        } finally {
            child.destroyForcibly();
        }
        try (Sampler sampler = Sampler.ofCgroup("/no such \u00e9\ud83d\ude00")) {
            Reading reading = sampler.sample();
            checkStatus(reading, Status.EXITED);
            check(reading.reason().contains("/no such \u00e9\ud83d\ude00"), reading.reason());
        }
    }

    static void mxBean() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName(CpuLoadMXBean.NAME);
        CpuLoad.registerMXBean();
        CpuLoad.registerMXBean();
        checkLoad((Double) server.getAttribute(name, "ProcessCpuLoad"));
        checkLoad((Double) server.getAttribute(name, "CpuLoad"));
        check((Long) server.getAttribute(name, "ProcessCpuTime") > 0, "no CPU time");
        CompositeData process = (CompositeData) server.getAttribute(name, "Process");
        check(process.get("status").equals("OK"), process.toString());
        checkLoad((Double) process.get("load"));

        server.unregisterMBean(name);
        CpuLoad.registerMXBean();
        check(server.isRegistered(name), "not registered again");
    }

    /** The test names another process and its cgroup in properties. */
    static void printTargets() throws Exception {
        long pid = Long.getLong("pid");
        List<Sampler> samplers = List.of(Sampler.ofProcess(pid), Sampler.ofTree(pid),
                Sampler.ofCgroup(System.getProperty("cgroup")), Sampler.ofContainer(),
                Sampler.ofEnvironment(), Sampler.ofSystem());
        Thread.sleep(300);
        var names = List.of("process", "tree", "cgroup", "container", "environment", "system");
        for (int i = 0; i < names.size(); i++) {
            Reading reading = samplers.get(i).sample();
            checkStatus(reading, Status.OK);
            System.out.println(names.get(i) + "_capacity=" + reading.capacity());
            System.out.println(names.get(i) + "_cores=" + reading.cores());
        }
    }

    private static void check(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError(otherwise);
        }
    }

    private static void checkLoad(double load) {
        check(load >= 0 && load <= 1, "not a load: " + load);
    }

    private static void checkStatus(Reading reading, Status expected) {
        check(reading.status() == expected, "expected " + expected + " in " + reading);
    }

    private static void checkThrows(Class<?> expected, String text, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            check(expected.isInstance(e) && e.getMessage().contains(text), "unexpected " + e);
            return;
        }
        throw new AssertionError("no " + expected);
    }
}
