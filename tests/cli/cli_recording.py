"""A machine made of files, for --root. 100 ticks are a second."""

import os
import shutil

import rig
from cli_rig import Watcher


class Recording:
    def __init__(self, test, cpus=8):
        self._test = test
        self.root = rig.scratch(test)
        self.cpus = cpus
        self.seconds = 1000
        self.advance(0)
        self.write("proc/sys/kernel/random/boot_id", "6f1c2a3e-0000-4000-8000-000000000001\n")
        self.write("proc/1/mountinfo", "30 20 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n")
        self.write("sys/devices/system/cpu/online", f"0-{cpus - 1}\n")
        self.write("sys/fs/cgroup/cgroup.controllers", "cpuset cpu\n")
        self.set_cpus({number: (0, 0) for number in range(cpus)})

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(os.fsencode(content))

    def advance(self, seconds=1):
        self.seconds += seconds
        self.write("proc/uptime", f"{self.seconds:.2f} 0.00\n")

    def set_cpus(self, ticks):
        """Maps each CPU's number to its busy and idle ticks."""
        lines = {"": map(sum, zip(*ticks.values())), **ticks}
        self.write("proc/stat", "".join(
            f"cpu{name} {1000 + busy} 0 0 {8000 + idle} 0 0 0 0 0 0\n"
            for name, (busy, idle) in lines.items()) + "btime 1700000000\n")

    def set_process(self, pid, ticks, start=5000, name="service", cgroup="/", allowed=None):
        fields = ["S", 1, pid, pid, 0, -1, 0, 0, 0, 0, 0, ticks, 0, 0, 0, 20, 0, 1, 0, start]
        name = os.fsdecode(name)
        allowed = allowed or f"0-{self.cpus - 1}"
        for folder in (f"proc/{pid}", f"proc/{pid}/task/{pid}"):
            self.write(f"{folder}/stat",
                       f"{pid} ({name}) {' '.join(map(str, fields + [0] * 30))}\n")
            self.write(f"{folder}/comm", f"{name}\n")
            self.write(f"{folder}/cgroup", f"0::{cgroup}\n")
            self.write(f"{folder}/status", f"Name:\tx\nState:\tS (sleeping)\nTgid:\t{pid}\n"
                       f"Pid:\t{pid}\nThreads:\t1\nCpus_allowed_list:\t{allowed}\n")

    def remove_process(self, pid):
        shutil.rmtree(self.root / f"proc/{pid}")

    def set_cgroup(self, path, usage=0, quota=None, periods=0, throttled=0):
        """Usage is in seconds and the quota in cores. A throttled period costs 50 ms."""
        folder = f"sys/fs/cgroup{path}"
        self.write(f"{folder}/cpu.max", f"{round(quota * 100000) if quota else 'max'} 100000\n")
        self.write(f"{folder}/cpu.stat",
                   f"usage_usec {round(usage * 1e6)}\nuser_usec {round(usage * 1e6)}\n"
                   f"system_usec 0\nnr_periods {periods}\nnr_throttled {throttled}\n"
                   f"throttled_usec {throttled * 50000}\n")

    def watch(self, *arguments, **options):
        """A watcher that has its baseline, and is paused so that the files can be changed."""
        watcher = Watcher(self._test, "--root", self.root, *arguments, interval=0.02, **options)
        watcher.read_line()
        watcher.pause()
        return watcher
