"""Counters that a test reads for itself, from outside the process that uses the library.

A truth is a function that gives {name: counter}; that of a list has the names (id, name) too.
It is read just before and just after each sample, so the library's own reading lies between the
two. That bounds every figure exactly, however busy the machine is.
"""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

TICK = 1 / os.sysconf("SC_CLK_TCK")
# For figures from tick counters: utime and stime are rounded down apart.
TICK_SLACK = 2 * TICK


def _seconds(schedstat):
    return int(schedstat.read_text().split()[0]) / 1e9


def stat_fields(pid):
    """/proc/PID/stat, indexed by the numbers in proc(5) from 3 on."""
    return [None] * 3 + Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def of_process(pid):
    """With a row for each thread."""
    def read():
        rows = {(int(file.parent.name), "cpu"): _seconds(file)
                for file in Path(f"/proc/{pid}/task").glob("*/schedstat")}
        return {"cpu": sum(rows.values()), **rows}
    return read


def of_processes(*pids):
    """With a row for each process."""
    def read():
        rows = {(pid, "cpu"): of_process(pid)()["cpu"] for pid in pids}
        return {"cpu": sum(rows.values()), **rows}
    return read


def busy_and_waiting(cpu_line):
    user, nice, system, idle, iowait, irq, softirq = map(int, cpu_line.split()[1:8])
    return {"busy": user + nice + system + irq + softirq, "waiting": idle + iowait}


def of_machine():
    """With a row for each CPU."""
    total, *cpus = (line for line in Path("/proc/stat").read_text().splitlines()
                    if line.startswith("cpu"))
    return {**busy_and_waiting(total),
            **{(int(line.split()[0][3:]), name): ticks
               for line in cpus for name, ticks in busy_and_waiting(line).items()}}


def of_cgroup(group):
    return lambda: {"cpu": group.cpu_seconds()}


def with_metrics(pid):
    """For a process with one thread. The names are those of a reading's fields."""
    def read():
        def field(file, name):
            return int(re.search(rf"^{name}:\s*(\d+)", Path(f"/proc/{pid}/{file}").read_text(),
                                 re.M)[1])
        return {**of_process(pid)(), "minor_faults": int(stat_fields(pid)[10]),
                "voluntary_switches": field("status", "voluntary_ctxt_switches"),
                "read_bytes": field("io", "rchar"), "written_bytes": field("io", "wchar"),
                "run_queue_wait_ns": int(Path(f"/proc/{pid}/schedstat").read_text().split()[1])}
    return read


def with_throttling(truth, group):
    return lambda: {**truth(), **group.stat(), "throttled": group.throttled_seconds()}


def with_pressure(truth, file):
    def read():
        lines = map(str.split, Path(file).read_text().splitlines())
        return {**truth(), **{words[0]: int(words[-1].split("=")[1]) / 1e6 for words in lines}}
    return read


def mark(truth):
    """The time and the counters; only the time for a target that is away."""
    counters = {"time": time.monotonic()}
    with suppress(FileNotFoundError, ProcessLookupError):
        counters.update(truth())
    return counters


class Window:
    """From one sample to another. Each is given as its marks (before, after)."""

    def __init__(self, start, end):
        self._start, self._end = start, end

    def covers(self, name):
        return all(name in marks for marks in (*self._start, *self._end))

    def rise(self, name, slack=0):
        """The least and the most that a counter can have risen."""
        return (max(self._end[0][name] - self._start[1][name] - slack, 0),
                self._end[1][name] - self._start[0][name] + slack)

    def rate(self, name, slack=0):
        (least, most), (shortest, longest) = self.rise(name, slack), self.rise("time")
        return least / longest, most / max(shortest, 1e-9)

    def busy_share(self, busy, waiting):
        # Idle and iowait are rounded apart, so their sum can slip by a tick at each end.
        (least, most), (calmest, idlest) = self.rise(busy), self.rise(waiting, slack=2)
        return least / (least + idlest), most / max(most + calmest, 1)

    def may_hold_no_tick(self, row=None):
        """/proc/stat rounds each column down, so a short window can show none. That gives -1."""
        names = [name if row is None else (row, name) for name in ("busy", "waiting")]
        return all(self.covers(name) and self.rise(name)[0] == 0 for name in names)

    def load(self, capacity, slack=0, row=None):
        cpu, busy, waiting = (name if row is None else (row, name)
                              for name in ("cpu", "busy", "waiting"))
        if self.covers(busy):
            return self.busy_share(busy, waiting)
        return tuple(min(cores / capacity, 1) for cores in self.rate(cpu, slack))


def assert_within(value, bounds, what):
    least, most = bounds
    rounding = 1e-5  # cgroup v2 counts in microseconds
    if not least - rounding <= value <= most + rounding:
        raise AssertionError(f"{what} is {value}, but the truth is in {least}..{most}")
