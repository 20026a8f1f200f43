"""CPU time of the whole command, start-up included, beside pidstat and top; and its memory.

Usage: cli.py [targets] [floor] [sizes] [formats] [memory]    (default: all)

The contestants of a case run over the same seconds, started apart so that none wakes with another.
As root they run in a PID namespace, where the population is all there is to list.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import rig
from rig_base import _start_again_in_own_namespaces

CPULOAD = str(rig.BUILD_DIR / "cpuload")
# With -w, top prints only what this screen holds: 20 rows, as cpuload does.
ENVIRONMENT = {"PATH": os.environ["PATH"], "LINES": "27", "COLUMNS": "80", "LC_ALL": "C"}
THREADS = """
import sys, threading
threading.stack_size(1 << 16)
never = threading.Event()
for _ in range(int(sys.argv[1]) - 1):
    threading.Thread(target=never.wait, daemon=True).start()
print(flush=True)
sys.stdin.read()
"""


def spawn(argv):
    """Not by fork, which would charge the child for dropping a copy of this interpreter."""
    return os.posix_spawnp(argv[0], list(map(str, argv)), ENVIRONMENT, file_actions=[
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)])


@contextmanager
def processes(count):
    pids = [spawn(["sleep", "3600"]) for _ in range(count)]
    try:
        yield pids[0]
    finally:
        for pid in pids:
            os.kill(pid, 9)
            os.waitpid(pid, 0)


@contextmanager
def threads(count):
    with subprocess.Popen([sys.executable, "-c", THREADS, str(count)], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process.pid
        process.kill()


def race(contestants, interval, rounds):
    """The median CPU milliseconds of each."""
    costs = {name: [] for name in contestants}
    for _ in range(rounds):
        running = {}
        for name, argv in contestants.items():
            running[name] = spawn(argv)
            time.sleep(interval / len(contestants))
        for name, pid in running.items():
            _, status, usage = os.wait4(pid, 0)
            assert status == 0, f"{contestants[name]} failed"
            costs[name].append(1000 * (usage.ru_utime + usage.ru_stime))
    return {name: statistics.median(values) for name, values in costs.items()}


JOBS = {
    "process": (processes, "-p {}", "-p {}", "-p {}"),
    "processes": (processes, "--all --top 20", "", ""),
    "threads": (threads, "-p {} --threads --top 20", "-t -p {}", "-H -p {}"),
}


def compare(job, size, timings, rounds, target=None):
    population, *arguments = JOBS[job]
    with population(size) as pid:
        ours, pidstat, top = (text.format(pid).split() for text in arguments)
        for interval, count in timings:
            contestants = {"cpuload": [CPULOAD, *ours, "-i", interval, "-n", count]}
            if interval >= 1:  # pidstat takes whole seconds only
                contestants["pidstat"] = ["pidstat", *pidstat, round(interval), count]
            # top's first screen is its baseline.
            contestants["top"] = ["top", "-b", "-w", *top, "-d", interval, "-n", count + 1]
            costs = race(contestants, interval, rounds)
            own = costs.pop("cpuload")
            ratio = min(costs.values()) / own
            verdict = f"  target {target}x: {'met' if ratio >= target else 'MISSED'}" if target else ""
            pidstat_cost = f"{costs['pidstat']:.2f}" if "pidstat" in costs else "-"
            print(f"{job:10}{size:6}{count:6} x {interval:<6}{own:9.2f}{pidstat_cost:>9}"
                  f"{costs['top']:9.2f}{ratio:7.1f}x{verdict}", flush=True)


def print_header():
    print("\nCPU ms      size  intervals (s)  cpuload  pidstat      top  better peer / cpuload")


def targets():
    print_header()
    compare("process", 1, [(1, 10)], rounds=3, target=2)
    compare("processes", 1000, [(1, 5)], rounds=3, target=3)
    compare("threads", 1000, [(1, 5)], rounds=3, target=2)


def floor():
    """What is left to gain in watching one process: the same run without any of cpuload's code."""
    print("\nCPU ms for one process and 10 intervals of 1 s")
    quotas = [*Path("/sys/fs/cgroup").glob("cpu.max"), *Path("/sys/fs/cgroup").glob("cpu/*quota_us")]
    with processes(1) as pid:
        bare = [str(rig.BUILD_DIR / "tests/bench/cli-floor"), 10]
        costs = race({
            "sleeping and printing alone": bare,
            "with the clock and identities": [*bare, pid],
            "with the limits and the name": [*bare, pid, f"/proc/{pid}/cgroup", *quotas,
                                             "/sys/devices/system/cpu/online", f"/proc/{pid}/comm"],
            "cpuload": [CPULOAD, "-p", pid, "-n", 10],
            "pidstat": ["pidstat", "-p", pid, 1, 10]}, 1, rounds=3)
    for name, cost in costs.items():
        print(f"{name:30}{cost:6.2f}")


def sizes():
    print_header()
    compare("process", 1, [(0.025, 40), (1.1, 3)], rounds=1)
    for job in ("processes", "threads"):
        for size in (1, 30, 700, 10000):
            compare(job, size, [(0.025, 10), (1.1, 3)], rounds=1)


def formats():
    print("\nCPU ms for 5 intervals of 0.5 s, every row printed")
    for label, size, target in [("1 process", 1, "-p {}"), ("1,000 processes", 1000, "--all"),
                                ("with --metrics", 1000, "--all --metrics")]:
        with processes(size) as pid:
            costs = race({name: [CPULOAD, *target.format(pid).split(), "--format", name, "-i", 0.5,
                                 "-n", 5] for name in ("table", "json", "csv", "prometheus")}, 0.5, 1)
        print(f"{label:18}" + "".join(f"{name} {cost:<9.2f}" for name, cost in costs.items()))


def resident_kib(pid):
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("Rss:"))


def memory():
    """2 ms apart: each interval is sampled and printed, and every tenth has a fresh figure."""
    print("\nResident KiB after 1,000 and 10,000 intervals (target: under 5 MB, and flat)")
    with processes(1) as pid:
        watchers = {
            f"{target.split()[0]} {name}": subprocess.Popen(
                [CPULOAD, *target.split(), "--format", name, "-i", "0.002"], stdout=subprocess.PIPE)
            for target, name in [(f"-p {pid}", "table"), (f"-p {pid}", "json"), (f"-p {pid}", "csv"),
                                 (f"-p {pid}", "prometheus"), ("--all --top 1 --metrics", "json"),
                                 ("--name ^absent$ --follow", "json")]}
        residents = {label: [] for label in watchers}
        for interval in range(1, 10001):
            for label, watcher in watchers.items():
                while watcher.stdout.readline().strip() and "prometheus" in label:
                    pass
                if interval in (1000, 10000):
                    residents[label].append(resident_kib(watcher.pid))
        for label, watcher in watchers.items():
            watcher.stdout.close()
            watcher.wait()
            print(f"{label:16}{residents[label][0]:7}{residents[label][1]:7}")


if __name__ == "__main__":
    if not shutil.which("pidstat") or not shutil.which("top"):
        print("skipped: the peers pidstat and top are not installed")
        sys.exit(77)
    _start_again_in_own_namespaces()
    parts = {part.__name__: part for part in (targets, floor, sizes, formats, memory)}
    for name in sys.argv[1:] or parts:
        parts[name]()
