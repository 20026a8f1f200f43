"""The jar as users meet it: what it holds, and how it finds a place for its native library."""

import re
import shutil
import unittest
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import jvm
import rig

# For where there is no memory file: CRIU refuses a deleted file that is larger.
CRIU_GHOST_LIMIT_BYTES = 1 << 20


def first_calls(*options, jar=jvm.JAR, prefix=()):
    return jvm.fields(jvm.output([*prefix, *jvm.command("FirstCalls", options=options, jar=jar)]))


def native_entry():
    with zipfile.ZipFile(jvm.JAR) as jar:
        (name,) = [name for name in jar.namelist() if name.endswith("/libcpuload-jni.so")]
    return name


def extract_native(folder):
    with zipfile.ZipFile(jvm.JAR) as jar:
        return Path(jar.extract(native_entry(), folder))


class Contents(unittest.TestCase):
    def test_native_library_needs_only_libc_and_exports_only_its_entry_point(self):
        library = extract_native(rig.scratch(self))
        exports = jvm.output(["nm", "-D", "--defined-only", "--format=just-symbols", library])
        self.assertEqual(exports.split(), ["JNI_OnLoad"])
        needed = re.findall(r"NEEDED.*\[(.*)\]", jvm.output(["readelf", "-d", library]))
        self.assertEqual([name for name in needed if not name.startswith("ld-")], ["libc.so.6"])
        self.assertLess(library.stat().st_size, CRIU_GHOST_LIMIT_BYTES / 2)

    def test_pom_and_module_give_the_same_name_and_version(self):
        with zipfile.ZipFile(jvm.JAR) as jar:
            pom = ElementTree.fromstring(jar.read("META-INF/maven/cpuload/cpuload/pom.xml"))
        module = jvm.output([jvm.tool("jar"), "--describe-module", "--file", jvm.JAR]).split()[0]
        self.assertEqual(module, f"{pom.findtext('{*}artifactId')}@{pom.findtext('{*}version')}")
        self.assertRegex(module, r"^cpuload@\d")

    def test_javadoc_describes_the_api(self):
        with zipfile.ZipFile(rig.BUILD_DIR / "cpuload-javadoc.jar") as jar:
            self.assertIn(b"getProcessCpuLoad", jar.read("cpuload/cpuload/CpuLoad.html"))


class Loading(unittest.TestCase):
    def assert_works(self, seen):
        self.assertEqual((seen["unavailable"], seen["status"]), ("", "OK"))
        self.assertTrue(0 <= seen["process"] <= 1 and 0 <= seen["environment"] <= 1, seen)
        self.assertGreater(seen["time"], 0)

    def assert_unavailable(self, seen, reason):
        self.assertEqual([seen[name] for name in ("process", "environment", "time", "status")],
                         [-1, -1, -1, "UNSUPPORTED"])
        self.assertIn(reason, seen["unavailable"])
        self.assertEqual(seen["reason"], seen["unavailable"])

    def read_only(self, *folders):
        """A command prefix that gives what follows it a view in which these cannot be written."""
        rig.require_root("mounting")
        mounts = "".join(f"mount --rbind -o ro {folder} {folder} && " for folder in folders)
        return ["unshare", "--mount", "sh", "-c", mounts + 'exec "$@"', "sh"]

    def test_loading_leaves_no_file_and_no_descriptor(self):
        folder = rig.scratch(self)
        seen = first_calls(f"-Djava.io.tmpdir={folder}")
        self.assert_works(seen)
        self.assertEqual(seen["mapped"], "/memfd:libcpuload-jni.so (deleted)")
        self.assertEqual(list(folder.iterdir()), [])
        self.assertEqual(seen["opened"], "")

    def test_jar_works_under_another_name_in_an_odd_folder(self):
        folder = rig.scratch(self) / "a b%20#+"
        folder.mkdir()
        self.assert_works(first_calls(jar=shutil.copy(jvm.JAR, folder / "other.jar")))

    def test_jar_works_as_a_module(self):
        self.assert_works(jvm.fields(jvm.output([
            jvm.tool("java"), "-Xcheck:jni", "-p", jvm.JAR, "--add-modules=cpuload",
            "--enable-native-access=cpuload", "-cp", jvm.TEST_CLASSES, "FirstCalls"])))

    def test_jar_works_on_a_runtime_of_java_base_alone(self):
        self.assert_works(first_calls("--limit-modules=java.base"))

    def test_two_class_loaders_each_get_a_library_that_goes_with_them(self):
        seen = jvm.fields(jvm.output(jvm.command(
            "TwoLoaders", jvm.JAR, jar="", options=["-Djdk.lang.Process.launchMechanism=FORK"])))
        self.assertTrue(0 <= seen["first"] <= 1 and 0 <= seen["second"] <= 1, seen)
        self.assertEqual(seen["child"], 0)

    def test_unusable_temporary_folder_is_passed_over_and_left_empty(self):
        for options in ("noexec", "ro", "size=4k"):
            with self.subTest(options):
                folder = jvm.mount_tmpfs(self, options)
                self.assert_works(first_calls(f"-Djava.io.tmpdir={folder}"))
                self.assertEqual(list(folder.iterdir()), [])

    def test_with_no_usable_folder_the_reason_names_each_and_the_library_path_serves(self):
        library = extract_native(rig.scratch(self))
        prefix = self.read_only("/tmp", "/var/tmp", "/dev/shm")
        options = ["-Duser.home=/no-home", "-Duser.dir=/proc"]
        seen = first_calls(*options, prefix=prefix)
        self.assert_unavailable(seen, "Read-only file system")
        self.assertIn("/no-home", seen["unavailable"])

        seen = first_calls(*options, f"-Djava.library.path={library.parent}", prefix=prefix)
        self.assert_works(seen)
        self.assertEqual(seen["mapped"], str(library))

    def test_another_platform_gives_a_reason(self):
        self.assert_unavailable(first_calls("-Dos.arch=sparc"), "no native library for linux-sparc")

    def test_library_that_the_linker_refuses_gives_a_reason(self):
        # As when the jar was built against another C library.
        jar = jvm.patched_jar(self, b"libc.so.6", b"libz.so.0")
        self.assert_unavailable(first_calls(jar=jar), "libz.so.0")


if __name__ == "__main__":
    rig.main()
