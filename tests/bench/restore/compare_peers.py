"""What each tool reports of one JVM across real restores, as a Markdown table.

Run it through scripts/compare-peers.
"""

import json
import os
import sys
import time
import unittest
from pathlib import Path

import psutil

import rig

INTERVAL_SECONDS = 3
# Early in an interval, so that every tool finds the process there at both of its ends.
RESTORE_AT_SECONDS = 0.4
TRUTH, JDK, OUR_JAVA = "The truth", "JDK `getProcessCpuLoad`", "cpuload, in Java"


def cores(value):
    return f"{value:.2f}" if abs(value) < 1e6 else f"{value:.1e}"


def percent_column(lines, pid):
    """The %CPU of each row about `pid`, by the header above it."""
    rows = [line.lstrip("#").split() for line in lines]
    header = next(row for row in rows if "%CPU" in row)
    return [cores(float(row[header.index("%CPU")]) / 100) for row in rows
            if len(row) >= len(header) and row[header.index("PID")] == str(pid)]


def cpuload_column(lines, _):
    rows = map(json.loads, lines)
    return [cores(row["cores"]) if row["status"] == "ok" else f"none: {row['status']}"
            for row in rows]


def watchers(pid, count):
    """Each command, and what turns its output into one cell an interval."""
    pid, interval = str(pid), str(INTERVAL_SECONDS)
    return {
        "pidstat": (["pidstat", "-h", "-p", pid, interval, str(count)], percent_column),
        # Its first row is about no interval.
        "top": (["top", "-b", "-w", "200", "-p", pid, "-d", interval, "-n", str(count + 1)],
                lambda *arguments: percent_column(*arguments)[1:]),
        "cpuload, the command": ([rig.BUILD_DIR / "cpuload", "-p", pid, "--follow", "-i", interval,
                                  "-n", str(count), "--format", "json"], cpuload_column),
    }


def watch(owner, plan, cgroups=(None, None), capacity=os.cpu_count()):
    """Each tool's cell for each interval. `plan` says for each: "steady", "fell" or "overtook"."""
    subject = rig.Process(owner, [
        Path(os.environ["JAVA_HOME"], "bin/java"), "-XX:-UsePerfData",
        "-XX:-UseDynamicNumberOfCompilerThreads", "--enable-native-access=ALL-UNNAMED",
        "-cp", f"{rig.BUILD_DIR}/cpuload.jar:{rig.BUILD_DIR}/java-tests.jar", "HalfBusy",
    ], cgroup=cgroups[0])

    def ask_the_jvm():
        subject.send("")
        return [float(word) for word in subject.read_line().split()]

    ask_the_jvm()
    commands = watchers(subject.pid, len(plan))
    running = {name: rig.Process(owner, argv, env={"LC_ALL": "C"})
               for name, (argv, _) in commands.items()}
    outside = psutil.Process(subject.pid)
    outside.cpu_percent()
    ask_the_jvm()
    start, used = time.monotonic(), rig.cpu_seconds(subject.pid)

    cells = {name: [] for name in (TRUTH, JDK, "psutil", *running, OUR_JAVA)}
    for step in plan:
        before_the_dump = 0
        if step != "steady":
            time.sleep(RESTORE_AT_SECONDS)
            before_the_dump = rig.cpu_seconds(subject.pid)
            subject.restore(subject.dump(), cgroups[1])
        time.sleep(start + INTERVAL_SECONDS - time.monotonic())
        start += INTERVAL_SECONDS

        previous, used = used, rig.cpu_seconds(subject.pid)
        if step != "steady" and (used < previous) != (step == "fell"):
            sys.exit("the machine is too busy to set up the case: try again")
        cells[TRUTH].append(cores((before_the_dump + used - previous) / INTERVAL_SECONDS))
        cells["psutil"].append(cores(outside.cpu_percent() / 100))
        for name, load in zip((JDK, OUR_JAVA), ask_the_jvm()):
            cells[name].append("none: -1" if load == -1 else cores(load * capacity))

    for name, process in running.items():
        process.wait()
        found = commands[name][1](process.ready_lines(), subject.pid)
        cells[name] = found + ["it quit"] * (len(plan) - len(found))
    return cells


def main():
    owner = unittest.TestCase()
    try:
        rig.criu()
        here = watch(owner, ["overtook", "steady", "fell"])
        owner.doCleanups()
        groups = [rig.Cgroup(owner, quota=1) for _ in range(2)]
        moved = watch(owner, ["overtook", "steady"], groups, capacity=1)
    except unittest.SkipTest as reason:
        sys.exit(f"cannot compare: {reason}")
    finally:
        owner.doCleanups()

    print("| Cores in use | No restore | Restored: counters fell | Restored: counters overtook "
          "| After a restore into another cgroup |\n|---|---|---|---|---|")
    for name, (overtook, steady, fell) in here.items():
        print(f"| {name} | {steady} | {fell} | {overtook} | {moved[name][1]} |")


main()
