"""A process that samples itself and the machine, across real dumps and restores."""

import os
import re
import signal
import time
import unittest

import rig
import truth
from subject import (CPU_COUNT, CPUS, STATUS_RESTORED, SYSTEM, THREADS, WITH_METRICS, OneLineCall,
                     Subject)
from truth import assert_within


class Restore(unittest.TestCase):
    def setUp(self):
        rig.criu()
        self.subject = Subject(self)

    def watch_everything(self):
        subject = self.subject
        self.watches = [subject.watch(), subject.watch(THREADS),
                        subject.watch(SYSTEM, truth.of_machine),
                        subject.watch(CPUS, truth.of_machine)]
        self.calls = [subject.one_line("process"), subject.one_line("system", truth.of_machine)]

    def expect_truth(self):
        self.subject.work()
        for watch in self.watches:
            watch.expect_truth(capacity=CPU_COUNT)
        for call in self.calls:
            call.expect_truth()

    def expect_one_lost_window(self):
        for watch in self.watches:
            watch.expect_no_figure("restored")
        for call in self.calls:
            call.expect_no_figure()
        self.expect_truth()

    def used(self):
        return rig.cpu_seconds(self.subject.pid)


class WithoutHooks(Restore):
    def test_restored_process_whose_counters_fell_is_unavailable_once(self):
        self.subject.burn(0.2)
        self.watch_everything()
        self.expect_truth()
        baseline = self.used()
        self.subject.dump_and_restore()
        self.subject.work(0.01)
        self.assertLess(self.used(), baseline)
        self.expect_one_lost_window()

    def test_restored_process_that_overtook_its_baseline_is_unavailable_once(self):
        self.watch_everything()
        self.expect_truth()
        baseline = self.used()
        self.subject.dump_and_restore()
        self.subject.overtake(baseline + 0.03)
        self.expect_one_lost_window()
        self.assertEqual(self.subject.ask("discarded", self.watches[0].index, STATUS_RESTORED), 1)

    def test_time_spent_dumped_is_in_no_figure(self):
        self.watch_everything()
        image = self.subject.dump()
        time.sleep(0.5)
        self.subject.restore(image)
        self.expect_one_lost_window()

    def test_one_image_restored_twice(self):
        self.watch_everything()
        baseline = self.used()
        totals = [watch.cpu_seconds for watch in self.watches]
        image = self.subject.dump()
        for _ in range(2):
            for watch, total in zip(self.watches, totals):
                watch.cpu_seconds = total
            self.subject.restore(image)
            self.subject.overtake(baseline)
            self.expect_one_lost_window()
            self.subject.kill()

    def test_checkpointed_again_before_any_sample(self):
        self.watch_everything()
        baseline = self.used()
        for _ in range(3):
            self.subject.dump_and_restore()
        self.subject.overtake(baseline)
        self.expect_one_lost_window()

    def test_checkpointed_again_at_once_after_each_sample(self):
        """The start time of so young a process often repeats."""
        watch = self.subject.watch()
        for _ in range(15):
            self.subject.dump_and_restore()
            watch.expect_no_figure("restored")
        self.subject.work()
        watch.expect_truth()

    def test_dump_that_leaves_it_running_costs_no_window(self):
        self.watch_everything()
        self.subject.burn(0.03)
        self.subject.dump(leave_running=True)
        self.expect_truth()

    def test_no_descriptor_is_held_between_samples(self):
        self.watch_everything()
        self.expect_truth()
        self.assertEqual(sorted(os.listdir(f"/proc/{self.subject.pid}/fd")), ["0", "1", "2"])


class WithHooks(Restore):
    def before_checkpoint(self):
        self.watch_everything()
        self.subject.work()
        self.subject.ask("before_checkpoint")
        for watch in self.watches:
            watch.expect_no_figure("checkpointing")
        for call in self.calls:
            call.expect_no_figure()

    def after_restore(self):
        first, second = self.calls
        first.around(lambda: second.around(lambda: self.subject.ask("after_restore")))

    def test_one_line_calls_lose_no_window_and_samplers_lose_one(self):
        self.before_checkpoint()
        self.subject.dump_and_restore()
        self.after_restore()
        for watch in self.watches:
            watch.expect_no_figure("restored")
        self.expect_truth()

    def test_sampler_that_is_reset_loses_no_window(self):
        self.before_checkpoint()
        self.subject.dump_and_restore()
        self.after_restore()
        for watch in self.watches:
            watch.reset()
        self.expect_truth()

    def test_restore_alone_ends_the_pause(self):
        self.before_checkpoint()
        self.subject.dump_and_restore()
        self.expect_one_lost_window()

    def test_sampler_that_finds_the_restore_before_the_hook_loses_no_second_window(self):
        self.before_checkpoint()
        self.subject.dump_and_restore()
        for watch in self.watches:
            watch.expect_no_figure("restored")
        self.after_restore()
        self.expect_truth()

    def test_hooks_around_a_dump_that_leaves_it_running_count_nothing_twice(self):
        self.before_checkpoint()
        self.subject.dump(leave_running=True)
        self.after_restore()
        for watch in self.watches:
            watch.reset()
        self.expect_truth()
        least = self.used()
        total = self.subject.ask("process_time_ns") / 1e9
        assert_within(total, (least, self.used()), "the total")


class Totals(Restore):
    def check_total(self, record):
        """`record` is the last that the library sees of each life."""
        least = most = 0
        for seconds in (0.08, 0.01, 0.05):
            self.subject.burn(seconds)
            before = self.used()
            total = self.subject.ask("process_time_ns") / 1e9
            assert_within(total, (least + before, most + self.used()), "the total")
            self.subject.burn(0.02)
            least += self.used()
            record()
            most += self.used()
            self.subject.dump_and_restore()

    def test_cpu_time_carries_on_from_the_last_sample(self):
        self.check_total(lambda: self.subject.ask("process"))

    def test_cpu_time_carries_on_from_the_hook(self):
        self.check_total(lambda: self.subject.ask("before_checkpoint"))

    def test_metrics_carry_on(self):
        watch = self.subject.watch(against=truth.with_metrics(self.subject.pid), flags=WITH_METRICS)
        self.subject.ask("touch_pages", 500)
        self.subject.work()
        watch.expect_truth()
        last_life = watch.marks
        self.subject.dump_and_restore()
        self.subject.ask("touch_pages", 50)
        watch.check_totals(watch.expect_no_figure("restored"), last_life)
        self.subject.work()
        watch.check_totals(watch.expect_truth(), last_life)


class SelfCheckpoint(unittest.TestCase):
    def test_example_checkpoints_itself_through_libcriu(self):
        example = rig.BUILD_DIR / "examples/self-checkpoint"
        rig.criu()
        if not example.exists():
            rig.skip("configure found no libcriu")
        image = rig.scratch(self)
        process = rig.Process(self, [example, image, rig.criu()])
        process.test = self
        call = OneLineCall(process, "process", truth.of_process(process.pid))

        def ask(line):
            process.send(line)
            return process.read_line()

        def press_enter():
            time.sleep(0.2)
            answer = call.around(lambda: ask(""))
            return map(float, re.fullmatch(r"load (.*), (.*) CPU seconds", answer).groups())

        self.assertEqual(next(press_enter()), -1)
        load, first_life = press_enter()
        assert_within(load, call.window.load(CPU_COUNT), "the load before the dump")
        process.send("checkpoint")
        self.assertEqual(process.wait(), -signal.SIGKILL)
        # CRIU outlives the process that started it, and is not done until it has written this.
        rig.wait_until((image / "stats-dump").exists, "the end of the dump")

        # The hook takes the baseline at some time after the restore began with no CPU time.
        start = {"time": time.monotonic(), "cpu": 0}
        process.restore(image)
        self.assertEqual(process.read_line(), "restored")
        call.marks = (start, truth.mark(call.truth))
        for _ in range(2):
            load, total = press_enter()
            assert_within(load, call.window.load(CPU_COUNT), "the load after the restore")
        self.assertGreater(total, first_life + call.marks[0]["cpu"])


if __name__ == "__main__":
    rig.main()
