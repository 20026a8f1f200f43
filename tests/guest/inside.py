"""Runs inside a guest, for test_guest.py. It takes CPUs offline, so it refuses to run elsewhere."""

import json
import shutil
import sys
import time
import unittest
from pathlib import Path

import rig
import truth
from subject import (CAPACITY_SECONDS, CGROUP, CPU_COUNT, CPUS, PROCESS, SYSTEM, THREADS,
                     WITH_PRESSURE, Subject, Watch)
from truth import assert_within

SHARED = Path("/run/shared")
# Long enough for a good many ticks on an emulated CPU.
WORK_SECONDS = 0.3


class Pressure(unittest.TestCase):
    def test_tasks_that_share_one_cpu_show_as_pressure(self):
        group = rig.Cgroup(self, cpus=[1])
        self.assertTrue(group.is_v2)
        worker, watcher = Subject(self, cgroup=group), Subject(self)
        cgroup = watcher.watch(
            CGROUP, truth.with_pressure(truth.of_cgroup(group), group.folder() / "cpu.pressure"),
            WITH_PRESSURE, cgroup=group.path)
        system = watcher.watch(
            SYSTEM, truth.with_pressure(truth.of_machine, "/proc/pressure/cpu"), WITH_PRESSURE)
        worker.ask("thread", 100)
        worker.work(WORK_SECONDS)
        in_cgroup, in_system = cgroup.expect_truth(), system.expect_truth()
        for watch, reading in ((cgroup, in_cgroup), (system, in_system)):
            self.assertGreater(reading.pressure_some, 0)
            assert_within(reading.pressure_some, watch.window.rate("some"), "some pressure")
        assert_within(in_cgroup.pressure_full, cgroup.window.rate("full"), "full pressure")
        self.assertEqual(in_system.pressure_full, -1, "the kernel's 0 means nothing for a machine")


class Hotplug(unittest.TestCase):
    def test_cpu_goes_offline_and_comes_back(self):
        switch = Path("/sys/devices/system/cpu/cpu1/online")
        subject = Subject(self)
        process = subject.watch()
        system, cpus = (subject.watch(target, truth.of_machine) for target in (SYSTEM, CPUS))
        for online in ([0], [0, 1]):
            switch.write_text(str(len(online) - 1))
            subject.work(WORK_SECONDS)
            time.sleep(CAPACITY_SECONDS)
            process.expect_truth(capacity=len(online))
            system.expect_no_figure("cpus_changed")
            reading = cpus.sample()
            unaffected, changed = reading.rows
            self.assertEqual((reading.load, changed.id, changed.load), (-1, 1, -1))
            cpus.check_figures(unaffected, row=0)

            subject.work(WORK_SECONDS)
            system.expect_truth(capacity=len(online))
            self.assertEqual([row.id for row in cpus.expect_truth().rows], online)


class Migration(unittest.TestCase):
    """The two halves run in different boots."""

    TARGETS = (PROCESS, THREADS, SYSTEM, CPUS)

    def truth_of(self, target, subject):
        return truth.of_machine if target in (SYSTEM, CPUS) else truth.of_process(subject.pid)

    def test_departure(self):
        self.assertEqual(CPU_COUNT, 4)
        # A PID that nothing in the next boot will have reached.
        Path("/proc/sys/kernel/ns_last_pid").write_text("5000")
        subject = Subject(self)
        watches = [subject.watch(target, self.truth_of(target, subject)) for target in self.TARGETS]
        call = subject.one_line("process")
        subject.work(WORK_SECONDS)
        call.expect_truth(capacity=4)
        # The process goes last, so that its total is the last that the library has seen.
        for watch in reversed(watches):
            watch.expect_truth(capacity=4)
        (SHARED / "state").write_text(json.dumps(
            {"identity": subject.identity, "totals": [watch.cpu_seconds for watch in watches]}))
        shutil.copytree(subject.dump(), SHARED / "image")

    def test_arrival(self):
        self.assertEqual(CPU_COUNT, 2)
        state = json.loads((SHARED / "state").read_text())
        subject = Subject(self, argv=None, identity=state["identity"])
        subject.restore(shutil.copytree(SHARED / "image", rig.scratch(self) / "image"))
        subject.overtake(state["totals"][0])
        watches = [Watch(subject, index, self.truth_of(target, subject))
                   for index, target in enumerate(self.TARGETS)]
        for watch, total in zip(watches, state["totals"]):
            watch.cpu_seconds = total
            watch.expect_no_figure("restored")
        call = subject.one_line("process")
        subject.work(WORK_SECONDS)
        call.expect_truth(capacity=2)
        process, _, _, cpus = (watch.expect_truth(capacity=2) for watch in watches)
        self.assertEqual([row.id for row in cpus.rows], [0, 1])
        assert_within(process.cpu_seconds - state["totals"][0],
                      [marks["cpu"] for marks in watches[0].marks], "the total's new part")


if __name__ == "__main__":
    if not (SHARED / "job").exists():
        sys.exit("this is no guest: run test_guest.py")
    rig.main()
