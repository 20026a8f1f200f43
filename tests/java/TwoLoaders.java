import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** As an application server does: loads the jar twice, then lets go of both. */
public final class TwoLoaders {
    private TwoLoaders() {}

    public static void main(String[] arguments) throws Exception {
        URL[] jar = {Path.of(arguments[0]).toUri().toURL()};
        WeakReference<ClassLoader> first = use(jar, "first");
        WeakReference<ClassLoader> second = use(jar, "second");
        while (first.get() != null || second.get() != null
                || Files.readString(Path.of("/proc/self/maps")).contains("libcpuload")) {
            System.gc();
            Thread.sleep(10);
        }
        System.out.println("child=" + new ProcessBuilder("true").start().waitFor());
    }

    private static WeakReference<ClassLoader> use(URL[] jar, String name) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(jar, null)) {
            Class<?> cpuLoad = loader.loadClass("cpuload.CpuLoad");
            System.out.println(name + "=" + cpuLoad.getMethod("getProcessCpuLoad").invoke(null));
            return new WeakReference<>(loader);
        }
    }
}
