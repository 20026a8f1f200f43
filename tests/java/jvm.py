"""Starting JVMs for the tests. JAVA_HOME chooses the JDK."""

import os
import subprocess
import zipfile
from pathlib import Path

import rig

JAR = rig.BUILD_DIR / "cpuload.jar"
TEST_CLASSES = rig.BUILD_DIR / "java-tests.jar"

# CRIU cannot restore the shared performance file once the JVM's folder has been cleaned. The others
# make a JVM start fast and keep its threads, whose times the tests add up.
OPTIONS = ["-Xcheck:jni", "-XX:-UsePerfData", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
           "-XX:-UseDynamicNumberOfCompilerThreads", "-Xmx64m",
           "--enable-native-access=ALL-UNNAMED"]


def tool(name):
    home = os.environ.get("JAVA_HOME")
    return str(Path(home, "bin", name)) if home else name


def command(*arguments, options=(), jar=JAR):
    return [tool("java"), *OPTIONS, *options, "-cp", f"{jar}:{TEST_CLASSES}", *map(str, arguments)]


def output(argv, **settings):
    """Standard output and error together, so that a warning of -Xcheck:jni shows."""
    result = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                            stdin=subprocess.DEVNULL, timeout=120, **settings)
    if result.returncode != 0:
        raise AssertionError(f"status {result.returncode} from {argv}:\n{result.stdout}")
    return result.stdout


def fields(text, separator="\n"):
    """NAME=VALUE pairs, with numbers as floats."""
    pairs = [item.partition("=") for item in text.strip("\n").split(separator)]
    if not all(equals for _, equals, _ in pairs):
        raise AssertionError(f"the JVM printed something else: {text}")
    return {name: _number_or_text(value) for name, _, value in pairs}


def _number_or_text(value):
    try:
        return float(value)
    except ValueError:
        return value


def patched_jar(test, old, new):
    """A copy of the jar, with bytes replaced in its native libraries."""
    copy = rig.scratch(test) / "cpuload.jar"
    with zipfile.ZipFile(JAR) as original, zipfile.ZipFile(copy, "w") as patched:
        for name in original.namelist():
            data = original.read(name)
            patched.writestr(name, data.replace(old, new) if name.endswith(".so") else data)
    return copy


def mount_tmpfs(test, options):
    """A new folder with a file system of its own, which only this test file's processes see."""
    if not os.environ.get("CPULOAD_ISOLATED"):
        rig.skip("mounting needs root, for a namespace")
    folder = rig.scratch(test)
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], check=True)
    test.addCleanup(subprocess.run, ["umount", folder], check=True)
    return folder
