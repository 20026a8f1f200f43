"""Capacity, load and throttling in real cgroups. The guest runs these again on cgroup v2."""

import os
import time
import unittest

import rig
import truth
from subject import (CAPACITY_SECONDS, CGROUP, CPU_COUNT, ENVIRONMENT, LIMIT_AFFINITY,
                     LIMIT_CPUSET, LIMIT_QUOTA, PROCESS, PROCESSES, THREADS, USABLE_CPUS,
                     WITH_THROTTLING, Subject, require_two_cpus)


class Quotas(unittest.TestCase):
    def test_quota_on_the_leaf_is_the_capacity(self):
        group = rig.Cgroup(self, quota=0.75)
        subject = Subject(self, cgroup=group)
        watch = subject.watch()
        calls = [subject.one_line("process"),
                 subject.one_line("container", truth.of_cgroup(group)),
                 subject.one_line("environment", truth.of_cgroup(group))]
        subject.work()
        time.sleep(0.1)
        watch.expect_truth(capacity=0.75, limit=LIMIT_QUOTA, limit_path=group.path,
                           cgroup_path=group.path, limit_status="ok")
        for call in calls:
            call.expect_truth(capacity=0.75)

    def test_tightest_quota_among_the_ancestors_is_the_capacity(self):
        top = rig.Cgroup(self, quota=0.8)
        middle = rig.Cgroup(self, top, quota=0.5)
        leaf = rig.Cgroup(self, middle)
        subject = Subject(self, cgroup=leaf)
        watches = [subject.watch(), subject.watch(CGROUP, truth.of_cgroup(leaf))]
        subject.work()
        for watch in watches:
            watch.expect_truth(capacity=0.5, limit=LIMIT_QUOTA, limit_path=middle.path,
                               cgroup_path=leaf.path)

    def test_changed_quota_is_followed_within_a_second_and_costs_no_window(self):
        group = rig.Cgroup(self, quota=0.5)
        subject = Subject(self, cgroup=group)
        watches = [subject.watch(), subject.watch(CGROUP, truth.of_cgroup(group))]
        for quota, capacity in ((0.25, 0.25), (None, CPU_COUNT)):
            group.set_quota(quota)
            subject.burn(0.03)
            time.sleep(CAPACITY_SECONDS)
            for watch in watches:
                watch.expect_truth(capacity=capacity)

    def test_moved_process_gets_the_new_quota_and_its_cgroup_starts_again(self):
        old, new = rig.Cgroup(self, quota=0.5), rig.Cgroup(self, quota=0.75)
        subject = Subject(self, cgroup=old)
        process, container = subject.watch(), subject.watch(CGROUP, truth.of_cgroup(new))
        new.add(subject.pid)
        subject.burn(0.05)
        time.sleep(CAPACITY_SECONDS)
        process.expect_truth(capacity=0.75, limit_path=new.path)
        container.expect_no_figure("moved")
        subject.work()
        container.expect_truth(capacity=0.75, cgroup_path=new.path)

    def test_each_row_has_the_capacity_of_its_own_process(self):
        half = Subject(self, cgroup=rig.Cgroup(self, quota=0.5))
        quarter = Subject(self, cgroup=rig.Cgroup(self, quota=0.25))
        watcher = Subject(self)
        processes = watcher.watch(PROCESSES, truth.of_processes(half.pid, quarter.pid))
        threads = watcher.watch(THREADS, pid=half.pid)
        half.work()
        quarter.work(0.01)
        capacities = {row.id: row.capacity for row in processes.expect_truth().rows}
        self.assertEqual([capacities[process.pid] for process in (half, quarter, watcher)],
                         [0.5, 0.25, CPU_COUNT])
        self.assertEqual([row.capacity for row in threads.expect_truth().rows], [0.5])

    def test_environment_without_a_limit_is_the_machine(self):
        subject = Subject(self, cgroup=rig.Cgroup(self))
        watch = subject.watch(ENVIRONMENT, truth.of_machine)
        subject.work(0.1)
        watch.expect_truth(capacity=os.cpu_count())


class Throttling(unittest.TestCase):
    def check_throttled(self, limited, leaf):
        worker, watcher = Subject(self, cgroup=leaf), Subject(self)
        watches = [
            watcher.watch(PROCESS, truth.with_throttling(truth.of_process(worker.pid), limited),
                          WITH_THROTTLING, pid=worker.pid),
            watcher.watch(CGROUP, truth.with_throttling(truth.of_cgroup(leaf), limited),
                          WITH_THROTTLING, cgroup=leaf.path)]
        throttled_before = limited.stat()["nr_throttled"]
        worker.ask("thread", 100)
        rig.wait_until(lambda: limited.stat()["nr_throttled"] > throttled_before + 3, "throttling")
        for watch in watches:
            watch.check_throttling(
                watch.expect_truth(capacity=0.1, quota=0.1, limit_path=limited.path))

    def test_throttling_by_the_leaf(self):
        group = rig.Cgroup(self, quota=0.1)
        self.check_throttled(group, group)

    def test_throttling_shown_is_that_of_the_parent_whose_quota_binds(self):
        parent = rig.Cgroup(self, quota=0.1)
        self.check_throttled(parent, rig.Cgroup(self, parent))


class Cpusets(unittest.TestCase):
    def setUp(self):
        require_two_cpus()

    def test_cpuset_is_the_capacity(self):
        group = rig.Cgroup(self, cpus=USABLE_CPUS[:1])
        subject = Subject(self, cgroup=group)
        watches = [subject.watch(), subject.watch(CGROUP, truth.of_cgroup(group)),
                   subject.watch(ENVIRONMENT, truth.of_cgroup(group))]
        subject.work()
        for watch in watches:
            watch.expect_truth(capacity=1, limit=LIMIT_CPUSET, limit_path=group.path)

    def test_quota_above_the_cpuset_does_not_bind(self):
        subject = Subject(self, cgroup=rig.Cgroup(self, quota=1.5, cpus=USABLE_CPUS[:1]))
        watch = subject.watch(flags=WITH_THROTTLING)
        subject.work()
        watch.expect_truth(capacity=1, limit=LIMIT_CPUSET, quota=1.5)

    def test_pinned_process_has_one_cpu_unless_a_thread_is_free(self):
        group = rig.Cgroup(self)
        pinned, partly_pinned = Subject(self, cgroup=group), Subject(self, cgroup=group)
        partly_pinned.ask("thread", 5)
        for subject, fields in ((pinned, {"capacity": 1, "limit": LIMIT_AFFINITY}),
                                (partly_pinned, {"capacity": CPU_COUNT})):
            os.sched_setaffinity(subject.pid, USABLE_CPUS[:1])
            watch = subject.watch()
            subject.work()
            watch.expect_truth(**fields)


class NamedCgroups(unittest.TestCase):
    def test_path_and_folder_name_the_same_group(self):
        group = rig.Cgroup(self, quota=0.5)
        worker, watcher = Subject(self, cgroup=group), Subject(self)
        watches = [watcher.watch(CGROUP, truth.of_cgroup(group), cgroup=name)
                   for name in (group.path, group.folder("cpu"), group.folder("cpuacct"))]
        worker.work()
        for watch in watches:
            watch.expect_truth(capacity=0.5, cgroup_path=group.path)

    def test_cgroup_made_anew_is_no_continuation_even_if_it_overtook(self):
        group = rig.Cgroup(self, quota=0.5)
        old_worker = Subject(self, cgroup=group)
        watch = Subject(self).watch(CGROUP, truth.of_cgroup(group), cgroup=group.path)
        old_usage = group.cpu_seconds()
        old_worker.kill()
        group.remove()
        group.create()
        group.set_quota(0.75)
        worker = Subject(self, cgroup=group)
        worker.work(old_usage + 0.01)
        watch.expect_no_figure("replaced")
        worker.work()
        watch.expect_truth(capacity=0.75)

    def test_removed_cgroup_has_exited_until_it_is_back(self):
        group = rig.Cgroup(self)
        watch = Subject(self).watch(CGROUP, truth.of_cgroup(group), cgroup=group.path)
        group.remove()
        watch.expect_no_figure("exited")
        group.create()
        worker = Subject(self, cgroup=group)
        watch.expect_no_figure("replaced")
        worker.work()
        watch.expect_truth()


if __name__ == "__main__":
    rig.main()
