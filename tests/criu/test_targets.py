"""Restores into another cgroup, of the watched process, and of the watcher."""

import unittest

import rig
import truth
from subject import (CGROUP, CPU_COUNT, ENVIRONMENT, FOLLOW, PROCESS, PROCESSES, THREADS, TREE,
                     WITH_METRICS, Subject)
from truth import TICK_SLACK, assert_within


class AnotherCgroup(unittest.TestCase):
    def test_capacity_and_usage_are_at_once_those_of_the_new_cgroup(self):
        old, new = rig.Cgroup(self, quota=0.5), rig.Cgroup(self, quota=0.75)
        subject = Subject(self, cgroup=old)
        watches = [subject.watch(), subject.watch(CGROUP, truth.of_cgroup(new)),
                   subject.watch(ENVIRONMENT, truth.of_cgroup(new))]
        calls = [subject.one_line("process"), subject.one_line("container", truth.of_cgroup(new)),
                 subject.one_line("environment", truth.of_cgroup(new))]
        image = subject.dump()
        old.remove()
        subject.restore(image, new)
        subject.work()
        for watch in watches:
            watch.expect_no_figure("restored")
        for call in calls:
            call.expect_no_figure()
        subject.work()
        for watch in watches:
            watch.expect_truth(capacity=0.75, limit_path=new.path, cgroup_path=new.path)
        for call in calls:
            call.expect_truth(capacity=0.75)

    def test_environment_turns_to_the_machine_when_the_limit_is_gone(self):
        subject = Subject(self, cgroup=rig.Cgroup(self, quota=0.5))
        process, environment = subject.watch(), subject.watch(ENVIRONMENT, truth.of_machine)
        subject.dump_and_restore(rig.Cgroup(self))
        for watch in (process, environment):
            watch.expect_no_figure("restored")
        subject.work(0.1)
        for watch in (process, environment):
            watch.expect_truth(capacity=CPU_COUNT)


class Watchers(unittest.TestCase):
    def setUp(self):
        rig.criu()
        self.watcher, self.service = Subject(self), Subject(self)

    def watch_service(self, flags=0):
        return [self.watcher.watch(target, pid=self.service.pid, flags=flags, slack=slack)
                for target, slack in ((PROCESS, 0), (THREADS, 0), (TREE, TICK_SLACK))]

    def expect_truth(self, watches):
        self.service.work(0.06)
        return [watch.expect_truth() for watch in watches]

    def test_outside_watcher_sees_the_absence_and_the_return(self):
        watches = self.watch_service(FOLLOW)
        self.expect_truth(watches)
        first_life = rig.cpu_seconds(self.service.pid)
        image = self.service.dump()
        for watch in watches:
            watch.expect_no_figure("exited")
        self.service.restore(image)
        for watch in watches:
            watch.expect_no_figure("replaced")
        total = self.expect_truth(watches)[0].cpu_seconds
        second_life = rig.cpu_seconds(self.service.pid)
        assert_within(total - first_life - second_life, (-0.001, 0.001), "what the total is off by")

    def test_outside_watcher_notices_a_restore_between_two_samples(self):
        watches, stopping = self.watch_service(FOLLOW), self.watch_service()
        processes = self.watcher.watch(PROCESSES, truth.of_processes(self.service.pid))
        baseline = rig.cpu_seconds(self.service.pid)
        self.service.dump_and_restore()
        self.service.overtake(baseline + 0.03)
        for watch in watches + stopping:
            watch.expect_no_figure("replaced")
        self.assertEqual([row.cores for row in processes.sample().rows
                          if row.id == self.service.pid], [-1])
        self.expect_truth([*watches, processes])
        for watch in stopping:
            watch.expect_no_figure("replaced")

    def test_outside_watcher_carries_the_metrics_on(self):
        watch = self.watcher.watch(PROCESS, truth.with_metrics(self.service.pid),
                                   FOLLOW | WITH_METRICS, self.service.pid)
        self.service.ask("touch_pages", 500)
        self.expect_truth([watch])
        last_life = watch.marks
        self.service.dump_and_restore()
        self.service.ask("touch_pages", 50)
        watch.check_totals(watch.expect_no_figure("replaced"), last_life)

    def test_restored_watcher_goes_on_with_the_same_process(self):
        """Its new time namespace shifts every start time, which is no replacement."""
        watches = [*self.watch_service(),
                   self.watcher.watch(PROCESSES, truth.of_processes(self.service.pid))]
        image = self.watcher.dump()
        self.service.work(0.1)
        self.watcher.restore(image)
        for watch in watches:
            watch.expect_no_figure("restored")
        total = self.expect_truth(watches)[0].cpu_seconds
        self.assertAlmostEqual(total, rig.cpu_seconds(self.service.pid), delta=0.001)

    def test_watcher_is_restored_after_its_target_has_exited(self):
        watches = self.watch_service()
        image = self.watcher.dump()
        self.service.kill()
        self.watcher.restore(image)
        for watch in watches:
            watch.expect_no_figure("exited")

    def test_watcher_and_target_are_both_restored(self):
        watches = self.watch_service(FOLLOW)
        self.expect_truth(watches)
        image = self.watcher.dump()
        self.service.dump_and_restore()
        self.watcher.restore(image)
        for watch in watches:
            watch.expect_no_figure("restored", "replaced")
        self.expect_truth(watches)


if __name__ == "__main__":
    rig.main()
