package cpuload;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * Loads the native library that the jar carries.
 *
 * <p>The copy is deleted as soon as it is mapped. That leaves no litter, and it makes CRIU put the
 * contents in the image, so a restore does not depend on what the folder holds by then.
 */
final class Loader {
    private static final String NAME = "cpuload-jni";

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
            System.loadLibrary(NAME);
            return true;
        } catch (UnsatisfiedLinkError e) {
            return false;
        }
    }

    private static String loadFromJar() {
        String platform = System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-"
                + System.getProperty("os.arch");
        URL library = Loader.class.getResource(platform + "/lib" + NAME + ".so");
        if (library == null) {
            return "the jar has no native library for " + platform;
        }

        // Hardened systems mount some of these read-only or noexec.
        List<String> folders = List.of(System.getProperty("java.io.tmpdir"), "/tmp", "/var/tmp",
                "/dev/shm", System.getProperty("user.home"), System.getProperty("user.dir"));
        StringJoiner failures = new StringJoiner("; ",
                "the native library could not be loaded from any folder: ", "");
        for (String folder : new LinkedHashSet<>(folders)) {
            try {
                loadCopy(library, folder);
                return null;
            } catch (IOException | UnsatisfiedLinkError | IllegalArgumentException e) {
                failures.add(e.toString());
            }
        }
        return failures.toString();
    }

    // Files.createTempFile would seed a SecureRandom, and a channel would open a socket pair. Both
    // would stay, and end up in every checkpoint.
    private static void loadCopy(URL library, String parent) throws IOException {
        File folder = new File(parent, "cpuload-" + Long.toHexString(System.nanoTime()));
        File copy = new File(folder, "lib" + NAME + ".so");
        Files.createDirectory(folder.toPath(),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        try {
            URLConnection connection = library.openConnection();
            connection.setUseCaches(false);
            try (InputStream in = connection.getInputStream();
                    OutputStream out = new FileOutputStream(copy)) {
                in.transferTo(out);
            }
            System.load(copy.getAbsolutePath());
        } finally {
            copy.delete();
            folder.delete();
        }
    }
}
