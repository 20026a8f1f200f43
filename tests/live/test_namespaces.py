"""PID reuse, unusual mounts of /proc, and a caller without privileges."""

import errno
import os
import time
import unittest
from pathlib import Path

import rig
import truth
from subject import (CGROUP, CPU_COUNT, CPUS, FOLLOW, PROCESS, PROCESSES, PROGRAM, SYSTEM, THREADS,
                     TREE, WINDOW_SECONDS, WITH_METRICS, Subject, as_nobody)
from truth import TICK_SLACK


def with_proc_options(options, argv=(PROGRAM,)):
    rig.require_own_namespaces()
    return ["unshare", "--mount", "sh", "-c",
            f'mount -t proc -o {options} proc /proc && exec "$@"', "sh", *argv]


class PidReuse(unittest.TestCase):
    def setUp(self):
        rig.require_own_namespaces()
        self.watcher, self.first = Subject(self), Subject(self)

    def replace(self, process):
        """With one that has the same PID and more CPU time."""
        used = rig.cpu_seconds(process.pid)
        process.kill()
        Path("/proc/sys/kernel/ns_last_pid").write_text(str(process.pid - 1))
        successor = Subject(self)
        self.assertEqual(successor.pid, process.pid)
        successor.overtake(used)
        return successor

    def test_successor_is_never_measured_without_follow(self):
        watch = self.watcher.watch(pid=self.first.pid)
        second = self.replace(self.first)
        for _ in range(2):
            second.work()
            watch.expect_no_figure("replaced")

    def test_follow_takes_up_the_successor(self):
        watches = [self.watcher.watch(target, pid=self.first.pid, flags=FOLLOW, slack=slack)
                   for target, slack in ((PROCESS, 0), (THREADS, 0), (TREE, TICK_SLACK))]
        second = self.replace(self.first)
        second.work()
        for watch in watches:
            watch.expect_no_figure("replaced")
        second.work(0.08)
        for watch in watches:
            watch.expect_truth()

    def test_row_with_a_reused_id_inherits_nothing(self):
        watch = self.watcher.watch(PROCESSES, truth.of_processes(self.first.pid))
        second = self.replace(self.first)
        second.work()
        row, = (row for row in watch.sample().rows if row.id == second.pid)
        self.assertIn(row.status, ("not_yet", "replaced"))
        self.assertEqual((row.load, row.cores), (-1, -1))
        second.work()
        watch.expect_truth()

    def test_exit_is_told_apart_from_replacement(self):
        watch = self.watcher.watch(pid=self.first.pid)
        self.first.kill()
        watch.expect_no_figure("exited")


class ProcOfAnotherPidNamespace(unittest.TestCase):
    """The subject is PID 1 to its clocks, and has another number in /proc."""

    def setUp(self):
        rig.require_own_namespaces()
        self.subject = Subject(self, ["unshare", "--pid", "--fork", PROGRAM])
        self.pid_in_proc, = (int(folder.name) for folder in Path("/proc").glob("[0-9]*")
                             if int(truth.stat_fields(folder.name)[4]) == self.subject.pid)

    def test_own_process_and_threads(self):
        self.subject.ask("thread", 20)
        watches = [self.subject.watch(target, truth.of_process(self.pid_in_proc), slack=TICK_SLACK)
                   for target in (PROCESS, THREADS)]
        self.subject.work(0.1)
        for watch in watches:
            watch.expect_truth()

    def test_pids_are_those_of_proc(self):
        other = Subject(self)
        watches = [self.subject.watch(pid=other.pid, slack=TICK_SLACK),
                   self.subject.watch(pid=1, slack=TICK_SLACK),
                   self.subject.watch(PROCESSES, truth.of_processes(1, other.pid, self.pid_in_proc),
                                      slack=TICK_SLACK)]
        other.work(0.08)
        self.subject.work(0.08)
        for watch in watches:
            watch.expect_truth()


class RestrictedProc(unittest.TestCase):
    def check_hidden(self, options):
        hidden = Subject(self)
        subject = Subject(self, with_proc_options(options, as_nobody(self)))
        reading = subject.ask("sample", subject.ask("new", PROCESS, 0, hidden.pid))
        self.assertEqual((reading.status, reading.load), ("denied", -1))
        watch = subject.watch(PROCESSES, truth.of_processes(subject.pid))
        subject.work()
        self.assertEqual([row.id for row in watch.expect_truth().rows], [subject.pid])

    def test_closed_process_is_denied_and_a_list_skips_it(self):
        self.check_hidden("hidepid=1")

    def test_invisible_process_is_denied_and_not_exited(self):
        self.check_hidden("hidepid=2")

    def test_subset_pid_leaves_the_process_and_names_the_missing_file(self):
        subject = Subject(self, with_proc_options("subset=pid"))
        reading = subject.ask("sample", subject.ask("new", SYSTEM))
        self.assertEqual((reading.load, reading.failed_path, reading.error_number),
                         (-1, "/proc/stat", errno.ENOENT))
        watch = subject.watch()
        subject.work()
        watch.expect_truth(capacity=CPU_COUNT)


class Unprivileged(unittest.TestCase):
    def test_every_target_of_another_user_can_be_measured(self):
        group = rig.Cgroup(self, quota=0.75)
        worker, watcher = Subject(self, cgroup=group), Subject(self, as_nobody(self))
        limited = [watcher.watch(PROCESS, pid=worker.pid), watcher.watch(THREADS, pid=worker.pid),
                   watcher.watch(TREE, pid=worker.pid, slack=TICK_SLACK),
                   watcher.watch(CGROUP, truth.of_cgroup(group), pid=worker.pid)]
        others = [watcher.watch(PROCESSES, truth.of_processes(worker.pid, os.getpid())),
                  watcher.watch(SYSTEM, truth.of_machine), watcher.watch(CPUS, truth.of_machine)]
        worker.work(0.1)
        for watch in limited:
            watch.expect_truth(capacity=0.75)
        for watch in others:
            watch.expect_truth()

    def test_closed_metrics_are_unavailable_and_leave_the_rest(self):
        worker = Subject(self)
        watch = Subject(self, as_nobody(self)).watch(pid=worker.pid, flags=WITH_METRICS)
        time.sleep(WINDOW_SECONDS)
        watch.expect_truth(threads=1, read_bytes=-1, written_bytes=-1,
                           minor_faults=int(truth.stat_fields(worker.pid)[10]))


if __name__ == "__main__":
    rig.main()
