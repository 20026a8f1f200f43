"""The static calls beside the JDK's bean, which keeps its default container support."""

import os
import subprocess
import unittest
from pathlib import Path

import rig

# Method, quota in cores, milliseconds of sleep before each call, calls, the ratio to reach.
CASES = [
    ("getProcessCpuLoad", None, 25, 101, 10),
    ("getProcessCpuLoad", 1.5, 25, 101, 10),
    ("getProcessCpuLoad", 1.5, 1100, 15, 2),
    ("getCpuLoad", None, 25, 101, 2),
    ("getCpuLoad", 1.5, 25, 101, 2),
    ("getCpuLoad", 1.5, 1100, 15, 2),
]


def measure(method, quota, pause_ms, calls):
    command = [Path(os.environ["JAVA_HOME"], "bin/java"), "--enable-native-access=ALL-UNNAMED",
               "-cp", f"{rig.BUILD_DIR}/cpuload.jar:{rig.BUILD_DIR}/java-tests.jar", "CallCost",
               method, str(pause_ms), str(calls)]
    owner = unittest.TestCase()
    try:
        if quota:
            command = rig.Cgroup(owner, quota=quota).command(command)
        return [int(line) / 1000 for line in subprocess.check_output(command).split()]
    finally:
        owner.doCleanups()


print("| Java call | Quota | Sleep | cpuload, µs | JDK, µs | Ratio | Target |")
print("|---|---|---|---|---|---|---|")
for method, quota, pause_ms, calls, target in CASES:
    try:
        ours, theirs = measure(method, quota, pause_ms, calls)
        result = (f"{ours:.1f} | {theirs:.1f} | {theirs / ours:.1f}x | {target}x"
                  f"{'' if theirs / ours >= target else ', missed'}")
    except unittest.SkipTest as reason:
        result = f"| | | not run: {reason}"
    print(f"| `{method}` | {quota or 'none'} | {pause_ms} ms | {result} |", flush=True)
