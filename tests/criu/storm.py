"""Dumps and restores at random moments, while threads sample every kind of target.

CPULOAD_STORM_RESTORES (100) are shared between a storm with the hooks and one without.
CPULOAD_SEED (1) sets the moments.
"""

import ctypes
import mmap
import os
import random
import subprocess
import time
import unittest
from collections import Counter

import rig
from storm_oracle import HOOK, RESTORE, Oracle, cpu_line, first_number, parse_record
from subject import (CGROUP, CHILDREN, CPUS, ENVIRONMENT, EVERYTHING, PROCESS, PROCESSES, PROGRAM,
                     SYSTEM, THREADS, TREE, WITH_METRICS, Subject, require_two_cpus)
from truth import TICK_SLACK

RESTORES = int(os.environ.get("CPULOAD_STORM_RESTORES", 100))
SEED = int(os.environ.get("CPULOAD_SEED", 1))
WITHOUT_CAPABILITIES = ["setpriv", "--bounding-set=-all", "--inh-caps=-all", PROGRAM]


class Storm(unittest.TestCase):
    def setUp(self):
        rig.criu()
        require_two_cpus()
        self.random = random.Random(SEED)
        self.folder = rig.scratch(self)
        (self.folder / "events").write_bytes(bytes(8))
        with open(self.folder / "events", "r+b") as file:
            self.events = ctypes.c_uint64.from_buffer(mmap.mmap(file.fileno(), 0))
        self.group = rig.Cgroup(self, quota=1.5)
        self.oracles = {}

    def start(self, own_flags):
        self.subject = subject = Subject(self, WITHOUT_CAPABILITIES, cgroup=self.group)
        other = Subject(self, WITHOUT_CAPABILITIES)
        other_thread = other.ask("thread", 10)
        child, thread = subject.ask("child", 10), subject.ask("thread", 10)
        subject.ask("loop_prepare", 0, 0, 0, self.folder)

        def schedstat(task):
            return f"/proc/{task}/schedstat", first_number(1e-9)

        own = "", first_number(1e-6)
        usage = ((self.group.folder() / "cpu.stat", first_number(1e-6)) if self.group.is_v2 else
                 (self.group.folder("cpuacct") / "cpuacct.usage", first_number(1e-9)))
        self.loop("process", PROCESS, own)
        self.loop("process with extras", PROCESS, own, flags=own_flags)
        self.loop("other process", PROCESS, schedstat(other_thread), EVERYTHING, other.pid,
                  slack=0.001)
        self.loop("system", SYSTEM, ("/proc/stat", cpu_line(0)), flags=EVERYTHING)
        self.loop("cpus", CPUS, ("/proc/stat", cpu_line(1)), row=0)
        self.loop("cgroup", CGROUP, usage, flags=EVERYTHING)
        self.loop("environment", ENVIRONMENT, usage)
        self.loop("tree", TREE, schedstat(other_thread), pid=other.pid, slack=TICK_SLACK)
        self.loop("children", CHILDREN, schedstat(child), slack=TICK_SLACK)
        self.loop("threads", THREADS, own, row=thread)
        self.loop("other threads", THREADS, schedstat(other_thread), pid=other.pid,
                  row=other_thread)
        self.loop("processes", PROCESSES, schedstat(child), row=child)

    def loop(self, name, target, truth, flags=0, pid=0, row=-1, slack=0):
        path, parse = truth
        index = self.subject.ask("new", target, flags, pid)
        self.oracles[index] = Oracle(name, parse, slack, has_total=row == -1)
        self.subject.ask("loop_start", index, row, self.random.getrandbits(31), path)

    def rage(self, checkpoint):
        time.sleep(0.1)
        for _ in range(RESTORES // 2):
            # Some lives end before their first sample, and some outlast a capacity.
            longest, = self.random.choices((0.005, 0.15, 1.5), weights=(20, 78, 2))
            time.sleep(longest * self.random.random())
            checkpoint()
        time.sleep(0.2)
        self.subject.dump()
        self.judge()

    def dump_and_restore(self, while_dumped=lambda: None):
        image = self.subject.dump()
        self.events.value += RESTORE
        while_dumped()
        self.subject.restore(image, self.group)
        for file in image.iterdir():
            file.unlink()

    def judge(self):
        with open(self.folder / "records") as records:
            for line in records:
                record = parse_record(line)
                self.oracles[record.index].judge(record)
        print(f"\nseed {SEED}, {RESTORES // 2} restores:",
              dict(sum((oracle.counts for oracle in self.oracles.values()), Counter())))
        faults = [fault for oracle in self.oracles.values() for fault in oracle.faults]
        self.assertEqual(len(faults), 0, "\n".join(["faults", *faults[:10]]))
        for oracle in self.oracles.values():
            self.assertGreater(oracle.counts["true figures"], RESTORES // 8, oracle.name)
            self.assertGreater(oracle.counts["restored"], RESTORES // 8, oracle.name)

    def test_without_hooks(self):
        # Two things need the hook: targets that exit, as CRIU does, and own threads' metrics.
        self.start(own_flags=EVERYTHING & ~WITH_METRICS)
        hide_privileged_processes(self)
        self.rage(self.dump_and_restore)

    def test_with_hooks_while_targets_exit(self):
        def checkpoint():
            doomed = Subject(self)
            time.sleep(0.03 * self.random.random())
            self.events.value += HOOK
            self.subject.ask("before_checkpoint")
            self.dump_and_restore(while_dumped=doomed.close)
            self.subject.ask("after_restore")
            self.events.value += HOOK

        self.start(own_flags=EVERYTHING)
        self.rage(checkpoint)


def hide_privileged_processes(test):
    rig.require_own_namespaces()
    subprocess.run(["mount", "-o", "remount,hidepid=2,gid=65534", "/proc"], check=True)
    test.addCleanup(subprocess.run, ["mount", "-o", "remount,hidepid=0", "/proc"], check=True)


if __name__ == "__main__":
    rig.main()
