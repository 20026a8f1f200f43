"""A real JVM under real CRIU, with the JDK's bean beside ours."""

import os
import time
import unittest
from collections import namedtuple
from pathlib import Path

import jvm
import rig
import truth

CPUS = len(os.sched_getaffinity(0))
# A thread that is running has up to a tick that its counters do not show yet.
SLACK_SECONDS = 0.02
LOADS = ("process", "load", "bean_process")

# The JVM sampled at some moment between the two.
Sample = namedtuple("Sample", "before after figures")


class Subject:
    """Subject.java, and the truth about it as seen from outside."""

    def __init__(self, test, cgroup=None, **settings):
        self.process = rig.Process(test, jvm.command("Subject", **settings), cgroup=cgroup)
        self.cgroup = cgroup
        self.tell("sample")  # loads the classes, which would widen the first real sample

    def tell(self, command):
        self.process.send(command)
        return self.process.read_line()

    def counters(self):
        own = {"cpu": rig.cpu_seconds(self.process.pid)}
        group = {"group": self.cgroup.cpu_seconds()} if self.cgroup else {}
        return {**own, **group, **truth.of_machine()}

    def marked(self, command):
        before = truth.mark(self.counters)
        answer = self.tell(command)
        return Sample(before, truth.mark(self.counters), answer and jvm.fields(answer, "\t"))

    def sample(self):
        time.sleep(0.025)
        return self.marked("sample")

    def work_and_sample(self, cpu_seconds):
        self.tell(f"work {cpu_seconds}")
        return self.sample()

    def restore(self, image, cgroup=None):
        self.process.restore(image, cgroup)
        self.cgroup = cgroup


def true_load(window, capacity, counter="cpu"):
    return [min(cores / capacity, 1) for cores in window.rate(counter, SLACK_SECONDS)]


def true_machine_load(window):
    return window.busy_share("busy", "waiting")


class Restore(unittest.TestCase):
    def setUp(self):
        rig.criu()

    def assert_within(self, sample, name, bounds):
        truth.assert_within(sample.figures[name], bounds, f"{name} of {sample.figures}")

    def assert_next_window_is_true(self, subject, start, capacity=CPUS):
        end = subject.work_and_sample(0.2)
        window = truth.Window(start, end)
        self.assertEqual((end.figures["status"], end.figures["capacity"]), ("OK", capacity))
        self.assert_within(end, "cores", window.rate("cpu", SLACK_SECONDS))
        self.assert_within(end, "window", [1e9 * bound for bound in window.rise("time")])
        self.assert_within(end, "time", [start.figures["time"] + 1e9 * bound
                                         for bound in window.rise("cpu", SLACK_SECONDS)])
        for name in LOADS:
            self.assert_within(end, name, true_load(window, capacity))
        for name in ("environment", "bean_environment"):
            self.assert_within(end, name, true_load(window, capacity, "group")
                               if subject.cgroup else true_machine_load(window))
        self.assertEqual(subject.process.errors(), "")
        print(f"\n  true {true_load(window, capacity)}, ours {end.figures['process']}, "
              f"the JDK's {end.figures['jdk_process']}")
        return end

    def assert_spans_a_restore(self, start, end):
        for name in (*LOADS, "cores", "environment", "bean_environment"):
            self.assertEqual(end.figures[name], -1, name)
        self.assertEqual(end.figures["status"], "RESTORED")
        self.assertIn("RESTORED=", end.figures["discarded"])
        for name, unit in (("time", 1e9), ("cpu_seconds", 1)):
            self.assertGreaterEqual(end.figures[name] / unit - start.figures[name] / unit,
                                    max(end.before["cpu"] - SLACK_SECONDS, 0), name)

    def test_figures_are_true_and_agree_with_the_jdk_in_steady_state(self):
        subject = Subject(self)
        start = self.assert_next_window_is_true(subject, subject.sample())

        # The JDK counts in ticks, and not the time that a hypervisor took: allow it a bad window.
        def agree():
            figures = subject.work_and_sample(0.5).figures
            return all(abs(figures[name] - figures[f"jdk_{name}"]) < 0.1 * figures[name]
                       for name in ("process", "environment", "time"))

        self.assertTrue(any(agree() for _ in range(5)), start.figures)

    def test_counters_fell(self):
        subject = Subject(self)
        start = subject.work_and_sample(0.3)
        subject.restore(subject.process.dump())
        end = subject.sample()
        self.assertLess(end.after["cpu"], start.before["cpu"])
        self.assert_spans_a_restore(start, end)
        self.assert_next_window_is_true(subject, end)

    def test_counters_overtook(self):
        subject = Subject(self)
        start = subject.sample()
        subject.restore(subject.process.dump())
        end = subject.work_and_sample(start.after["cpu"] + 0.1)
        self.assertGreater(end.before["cpu"], start.after["cpu"])
        self.assert_spans_a_restore(start, end)
        self.assert_next_window_is_true(subject, end)

    def test_restored_into_another_cgroup(self):
        first = rig.Cgroup(self, quota=0.9)
        subject = Subject(self, cgroup=first)
        start = self.assert_next_window_is_true(subject, subject.sample(), capacity=0.9)
        image = subject.process.dump()
        first.remove()

        second = rig.Cgroup(self, quota=0.5)
        subject.restore(image, second)
        end = subject.sample()
        self.assert_spans_a_restore(start, end)
        end = self.assert_next_window_is_true(subject, end, capacity=0.5)
        self.assertEqual(end.figures["limit_path"], second.path)

    def test_restored_under_a_parents_quota(self):
        subject = Subject(self)
        start = subject.sample()
        parent = rig.Cgroup(self)
        subject.restore(subject.process.dump(), rig.Cgroup(self, parent=parent))
        parent.set_quota(0.1)
        throttled_before = parent.throttled_seconds()
        restored = subject.sample()
        self.assert_spans_a_restore(start, restored)

        end = self.assert_next_window_is_true(subject, restored, capacity=0.1)
        self.assertEqual([end.figures[name] for name in ("limit", "limit_path", "quota")],
                         ["QUOTA", parent.path, 0.1])
        self.assert_within(end, "throttled", (0.01, 1))
        self.assert_within(end, "throttled_time",
                           (1, 1e9 * (parent.throttled_seconds() - throttled_before) + 1))

    def test_with_the_hooks_no_window_and_no_cpu_time_is_lost(self):
        subject = Subject(self)
        start = subject.sample()
        subject.tell("work 0.2")
        subject.tell("before")
        subject.restore(subject.process.dump())
        hook = subject.marked("after")
        end = subject.work_and_sample(0.2)
        window = truth.Window(hook, end)
        for name in ("process", "bean_process"):
            self.assert_within(end, name, true_load(window, CPUS))
        self.assert_within(end, "environment", true_machine_load(window))
        self.assertEqual(end.figures["status"], "RESTORED")
        self.assertGreaterEqual(end.figures["time"] - start.figures["time"], 0.4e9)

    def assert_survives(self, subject, change_between_dump_and_restore):
        start = subject.sample()
        image = subject.process.dump()
        change_between_dump_and_restore()
        subject.restore(image)
        end = subject.sample()
        self.assert_spans_a_restore(start, end)
        self.assert_next_window_is_true(subject, end)

    def test_temporary_folder_may_be_gone_and_its_file_system_read_only_and_noexec(self):
        mount = jvm.mount_tmpfs(self, "rw")
        (mount / "tmp").mkdir()
        subject = Subject(self, options=[f"-Djava.io.tmpdir={mount}/tmp"])

        def harden():
            (mount / "tmp").rmdir()
            jvm.output(["mount", "-o", "remount,ro,noexec", mount])

        self.assert_survives(subject, harden)

    def test_without_a_memory_file_the_temporary_folder_may_still_be_gone(self):
        folder = rig.scratch(self) / "tmp"
        folder.mkdir()
        subject = Subject(self, options=[f"-Djava.io.tmpdir={folder}"],
                          jar=jvm.patched_jar(self, b"loadThroughMemory", b"aMethodThatIsGone"))
        self.assertIn(str(folder), Path(f"/proc/{subject.process.pid}/maps").read_text())
        self.assert_survives(subject, folder.rmdir)
        self.assertFalse(folder.exists())


if __name__ == "__main__":
    rig.main()
