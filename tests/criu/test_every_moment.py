"""A real checkpoint before each system call of a sample, in turn, for each kind of target.

A steady sample is stopped at every moment. The first after a restore also confirms the identity
and reads the limits, so it is long: it is stopped at every CPULOAD_MOMENT_STEP'th (7).
"""

import itertools
import os
import time
import unittest

import rig
import truth
from subject import (CGROUP, CHILDREN, CPUS, ENVIRONMENT, EVERYTHING, PROCESSES, SYSTEM, THREADS,
                     TREE, WINDOW_SECONDS, Subject, require_two_cpus)
from truth import TICK_SLACK

STEP = int(os.environ.get("CPULOAD_MOMENT_STEP", 7))


def with_a_thread(subject):
    """CRIU reopens files before it brings threads back, so none of a thread's may be open."""
    subject.ask("thread", 10)
    return subject


class EveryMoment(unittest.TestCase):
    def setUp(self):
        rig.criu()
        require_two_cpus()
        rig.require_own_namespaces()
        self.group = rig.Cgroup(self, quota=1.5)
        self.other = Subject(self)

    def check(self, start_watch):
        for is_first, step in ((False, 1), (True, STEP)):
            for moment in itertools.count(1, step):
                subject = Subject(self, cgroup=self.group)
                with self.subTest(is_first=is_first, moment=moment):
                    self.call = None
                    self.check_moment(subject, start_watch(subject), moment, is_first)
                subject.close()
                if self.call is None:
                    break
            self.assertGreater(moment, 2, "the seam saw no calls")
            print(f"{(moment - 1) // step} moments, ", end="", flush=True)

    def work(self, subject):
        subject.burn(0.004)
        self.other.burn(0.002)
        time.sleep(WINDOW_SECONDS)

    def check_moment(self, subject, watch, moment, is_first):
        self.work(subject)
        if is_first:
            subject.dump_and_restore(self.group)
        last_marks, first_marks = {}, {}

        def next_sample():
            self.work(subject)
            return watch.sample()

        def interrupted_sample():
            subject.ask("pause_at", moment)
            answer = subject.ask("sample", watch.index)
            if not hasattr(answer, "paused"):
                return answer
            self.call = answer.paused
            last_marks.update(truth.mark(watch.truth))
            used = rig.cpu_seconds(subject.pid)
            subject.dump_and_restore(self.group)
            subject.overtake(used)
            first_marks.update(truth.mark(watch.truth))
            return subject.ask("resume")

        baseline = watch.marks
        reading = watch.sample(interrupted_sample)
        if self.call is None:
            return
        interrupted = watch.marks
        watch.marks = (first_marks, interrupted[1])
        if is_first:
            # This window is lost to the first restore. The second may cost the next one too.
            watch.check_no_figure(reading, "restored")
            reading = next_sample()
        elif reading.status == "ok":
            # All was read before the dump: true of the old life, and the next window is lost.
            watch.window = truth.Window(baseline, (interrupted[0], last_marks))
            watch.check_truth(reading)
            reading = next_sample()
        if not (is_first and reading.status == "ok"):
            watch.check_no_figure(reading, "restored")
            reading = next_sample()
        watch.check_truth(reading)

    def test_own_process(self):
        self.check(lambda subject: with_a_thread(subject).watch())

    def test_own_process_with_everything(self):
        self.check(lambda subject: subject.watch(flags=EVERYTHING))

    def test_other_process(self):
        self.check(lambda subject: subject.watch(pid=self.other.pid))

    def test_system(self):
        self.check(lambda subject: subject.watch(SYSTEM, truth.of_machine, EVERYTHING))

    def test_cpus(self):
        self.check(lambda subject: subject.watch(CPUS, truth.of_machine))

    def test_cgroup(self):
        self.check(lambda subject: subject.watch(CGROUP, truth.of_cgroup(self.group), EVERYTHING))

    def test_environment(self):
        self.check(lambda subject: subject.watch(ENVIRONMENT, truth.of_cgroup(self.group)))

    def test_tree(self):
        self.check(lambda subject: subject.watch(
            TREE, truth.of_processes(subject.pid, subject.ask("child", 10)), slack=2 * TICK_SLACK))

    def test_children(self):
        self.check(lambda subject: subject.watch(
            CHILDREN, truth.of_processes(subject.ask("child", 10)), slack=2 * TICK_SLACK))

    def test_own_threads(self):
        self.check(lambda subject: with_a_thread(subject).watch(THREADS))

    def test_other_threads(self):
        self.check(lambda subject: subject.watch(THREADS, pid=self.other.pid))

    def test_processes(self):
        self.check(lambda subject: subject.watch(
            PROCESSES, truth.of_processes(subject.pid, self.other.pid)))


if __name__ == "__main__":
    rig.main()
