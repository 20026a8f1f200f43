package cpuload;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * Loads the native library that the jar carries, such that no restore depends on a file.
 *
 * <p>A copy that stays on disk may be cleaned away before the restore. One that is deleted while
 * mapped goes into the image, but CRIU must then write it back to its folder, which may have become
 * read-only or noexec. So the library is mapped from a memory file, which memfd.c provides.
 *
 * <p>Runs once, while {@link Native} is initialised.
 */
final class Loader {
    private static final String LIBRARY = "libcpuload-jni.so";
    private static final String MEMFD_LENDER = "libcpuload-memfd.so";

    private static String platform;
    private static File folder;
    private static boolean isInMemory;

    private Loader() {}

    /** Returns null, or why the library cannot be loaded. */
    static String load() {
        try {
            return loadInstalled() ? null : loadFromJar();
        } catch (SecurityException | IllegalCallerException e) {
            return "loading the native library is not allowed: " + e.getMessage();
        }
    }

    private static boolean loadInstalled() {
        try {
            System.loadLibrary("cpuload-jni");
            return true;
        } catch (UnsatisfiedLinkError e) {
            return false;
        }
    }

    private static String loadFromJar() {
        platform = System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-"
                + System.getProperty("os.arch");
        if (resource(LIBRARY) == null) {
            return "the jar has no native library for " + platform;
        }

        // Hardened systems mount some of these read-only or noexec.
        List<String> parents = List.of(System.getProperty("java.io.tmpdir"), "/tmp", "/var/tmp",
                "/dev/shm", System.getProperty("user.home"), System.getProperty("user.dir"));
        StringJoiner failures = new StringJoiner("; ",
                "the native library could not be loaded from any folder: ", "");
        for (String parent : new LinkedHashSet<>(parents)) {
            try {
                loadBelow(parent);
                return null;
            } catch (IOException | LinkageError | IllegalArgumentException e) {
                failures.add(e.toString());
            }
        }
        return failures.toString();
    }

    // Files.createTempDirectory would seed a SecureRandom, whose state and open devices would end
    // up in every checkpoint.
    private static void loadBelow(String parent) throws IOException {
        folder = new File(parent, "cpuload-" + Long.toHexString(System.nanoTime()));
        Files.createDirectory(folder.toPath(),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        try {
            copyAndLoad(MEMFD_LENDER);
        } catch (IOException | LinkageError e) {
            // The lender always ends like this. A sandbox may have forbidden the memory file.
            if (!isInMemory) {
                copyAndLoad(LIBRARY);
            }
        } finally {
            folder.delete();
        }
    }

    /** Called by the lender while it is being loaded. */
    private static void loadThroughMemory(int descriptor) throws IOException {
        // The JVM and the dynamic linker know a library by its path, and descriptors are reused.
        Files.createSymbolicLink(new File(folder, LIBRARY).toPath(),
                Path.of("/proc/self/fd", Integer.toString(descriptor)));
        copyAndLoad(LIBRARY);
        isInMemory = true;
    }

    // With streams, because the first use of a channel opens a socket pair that stays.
    private static void copyAndLoad(String name) throws IOException {
        URL original = resource(name);
        if (original == null) {
            throw new IOException("the jar has no " + name);
        }
        File copy = new File(folder, name);
        try {
            URLConnection connection = original.openConnection();
            connection.setUseCaches(false);
            try (InputStream in = connection.getInputStream();
                    OutputStream out = new FileOutputStream(copy)) {
                in.transferTo(out);
            }
            System.load(copy.getAbsolutePath());
        } finally {
            copy.delete();
        }
    }

    private static URL resource(String name) {
        return Loader.class.getResource(platform + "/" + name);
    }
}
