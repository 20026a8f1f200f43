"""Folders, waiting, and the skip policy."""

import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

SOURCE_DIR = Path(os.environ.get("CPULOAD_SOURCE_DIR", Path(__file__).resolve().parents[2]))
BUILD_DIR = Path(os.environ.get("CPULOAD_BUILD_DIR", SOURCE_DIR / "build"))
REQUIRE_ALL = os.environ.get("CPULOAD_REQUIRE_ALL") == "1"

# Only a hang should ever reach this, however busy the machine is.
PATIENCE_SECONDS = 60


def skip(reason):
    if REQUIRE_ALL:
        raise AssertionError(f"CPULOAD_REQUIRE_ALL=1, but this test cannot run: {reason}")
    raise unittest.SkipTest(reason)


def require_root(what="this test"):
    if os.geteuid() != 0:
        skip(f"{what} needs root")


def require_own_namespaces():
    """For a test that mounts, or chooses PIDs. See main()."""
    if not os.environ.get("CPULOAD_ISOLATED"):
        skip("PID and mount namespaces need root")


def scratch(test):
    folder = tempfile.TemporaryDirectory(prefix="cpuload-")
    test.addCleanup(folder.cleanup)
    return Path(folder.name)


def wait_until(condition, what, timeout=PATIENCE_SECONDS):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout} s for {what}")
        time.sleep(0.005)
    return value


def _start_again_in_own_namespaces():
    """There nobody takes a dumped process's PID, and no process or mount outlives the tests."""
    unshare = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc"]
    if os.environ.get("CPULOAD_ISOLATED") or subprocess.run(
            [*unshare, "true"], capture_output=True).returncode != 0:
        return
    os.environ["CPULOAD_ISOLATED"] = "1"
    # The shell stays as PID 1, and reaps orphans.
    os.execvp("unshare", [*unshare, "sh", "-c", '"$@"; exit', "sh", sys.executable, *sys.argv])


def main(isolate=True):
    """Runs this file's tests, as root in PID and mount namespaces of their own."""
    if isolate:
        _start_again_in_own_namespaces()
    result = unittest.main(exit=False, verbosity=2, catchbreak=True).result
    if not result.wasSuccessful() or (result.skipped and REQUIRE_ALL):
        sys.exit(1)
    sys.exit(77 if len(result.skipped) >= result.testsRun else 0)
