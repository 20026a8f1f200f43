"""The static calls beside the JDK's bean, which keeps its default container support."""

import os
import subprocess
import unittest
from itertools import product
from pathlib import Path

import rig

# Method, quota in cores, milliseconds of sleep before each call, calls, the ratio to reach.
CASES = [
    ("getProcessCpuLoad", None, 25, 81, 10),
    ("getProcessCpuLoad", 1.5, 25, 81, 10),
    ("getProcessCpuLoad", 1.5, 1100, 11, 2),
    ("getCpuLoad", None, 25, 81, 2),
    ("getCpuLoad", 1.5, 25, 81, 2),
    ("getCpuLoad", 1.5, 1100, 11, 2),
]
# The JDK's side is mostly Java, and gets several times faster as the JIT compiles it. At a call a
# second, these are a JVM's second minute and its fourth hour.
EARLIER_CALLS = [100, 10_000]


def measure(method, quota, *numbers):
    command = [Path(os.environ["JAVA_HOME"], "bin/java"), "--enable-native-access=ALL-UNNAMED",
               "-cp", f"{rig.BUILD_DIR}/cpuload.jar:{rig.BUILD_DIR}/java-tests.jar", "CallCost",
               method, *map(str, numbers)]
    owner = unittest.TestCase()
    try:
        if quota:
            command = rig.Cgroup(owner, quota=quota).command(command)
        return [int(line) / 1000 for line in subprocess.check_output(command).split()]
    finally:
        owner.doCleanups()


print("| Java call | Quota | Sleep | Earlier calls | cpuload, µs | JDK, µs | Ratio | Target |")
print("|---|---|---|---|---|---|---|---|")
for earlier, (method, quota, pause_ms, calls, target) in product(EARLIER_CALLS, CASES):
    try:
        ours, theirs = measure(method, quota, pause_ms, calls, earlier)
        result = (f"{ours:.1f} | {theirs:.1f} | {theirs / ours:.1f}x | {target}x"
                  f"{'' if theirs / ours >= target else ', missed'}")
    except unittest.SkipTest as reason:
        result = f"| | | not run: {reason}"
    print(f"| `{method}` | {quota or 'none'} | {pause_ms} ms | {earlier:,} | {result} |",
          flush=True)
