"""Drives subject.c, and holds what the library tells it against a truth from truth.py."""

import json
import os
import shutil
import time
from types import SimpleNamespace

import rig
import truth
from truth import assert_within

PROCESS, SYSTEM, CGROUP, ENVIRONMENT, TREE, CHILDREN, CPUS, THREADS, PROCESSES = range(9)
WITH_SPLIT, WITH_THROTTLING, WITH_PRESSURE, WITH_METRICS, CORES_ONLY, FOLLOW = (
    1 << bit for bit in range(6))
EVERYTHING = WITH_SPLIT | WITH_THROTTLING | WITH_PRESSURE | WITH_METRICS
LIMIT_CPUS, LIMIT_AFFINITY, LIMIT_CPUSET, LIMIT_QUOTA, LIMIT_ONE_CPU = range(1, 6)
STATUS_RESTORED = 3

PROGRAM = rig.BUILD_DIR / "tests/support/subject"
USABLE_CPUS = sorted(os.sched_getaffinity(0))
CPU_COUNT = len(USABLE_CPUS)
# A little over the shortest window, and over the age that a capacity may have.
WINDOW_SECONDS = 0.022
CAPACITY_SECONDS = 1.02


def as_nobody(test, program=PROGRAM):
    """An argv without privileges. It runs a copy, as the build folder may be closed to others."""
    rig.require_root("changing the user")
    folder = rig.scratch(test)
    folder.chmod(0o755)
    return ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups",
            shutil.copy(program, folder)]


def require_two_cpus():
    if CPU_COUNT < 2:
        rig.skip("this test needs two CPUs")


class Subject(rig.Process):
    def __init__(self, test, argv=(PROGRAM,), **options):
        super().__init__(test, argv, **options)
        self.test = test
        if argv:
            self.ask("ping")

    def ask(self, *words):
        self.send(" ".join(map(str, words)))
        return json.loads(self.read_line(), object_hook=lambda fields: SimpleNamespace(**fields))

    def burn(self, seconds):
        self.ask("burn", round(seconds * 1e6))

    def work(self, seconds=0.03):
        """Fills one window, partly with work."""
        self.burn(seconds)
        time.sleep(WINDOW_SECONDS)

    def overtake(self, cpu_seconds):
        """Works until its CPU time is above this."""
        self.burn(max(cpu_seconds - rig.cpu_seconds(self.pid), 0) + 0.005)
        self.test.assertGreater(rig.cpu_seconds(self.pid), cpu_seconds)

    def dump_and_restore(self, cgroup=None):
        self.restore(self.dump(), cgroup)

    def watch(self, target=PROCESS, against=None, flags=0, pid=0, cgroup="", slack=0):
        """A sampler, with its baseline taken."""
        watch = Watch(self, self.ask("new", target, flags, pid, cgroup),
                      against or truth.of_process(pid or self.pid), slack)
        watch.expect_no_figure("not_yet")
        return watch

    def one_line(self, name, against=None):
        """A one-line call, with its baseline taken."""
        call = OneLineCall(self, name, against or truth.of_process(self.pid))
        call.expect_no_figure()
        return call


class _Bracketed:
    def __init__(self, subject, against):
        self.subject, self.test, self.truth = subject, subject.test, against
        self.marks = self.window = None

    def around(self, action):
        """Runs what ends one window and starts the next."""
        before = truth.mark(self.truth)
        result = action()
        previous, self.marks = self.marks, (before, truth.mark(self.truth))
        self.window = truth.Window(previous, self.marks)
        return result


class OneLineCall(_Bracketed):
    def __init__(self, subject, name, against):
        super().__init__(subject, against)
        self.name = name

    def _call(self):
        return self.around(lambda: self.subject.ask(self.name))

    def expect_no_figure(self):
        self.test.assertEqual(self._call(), -1, self.name)

    def expect_truth(self, capacity=CPU_COUNT):
        load = self._call()
        assert_within(load, self.window.load(capacity), f"cpuload_{self.name}()")


class Watch(_Bracketed):
    """`slack` is in seconds, for a figure that the library can only have from tick counters."""

    def __init__(self, subject, index, against, slack=0):
        super().__init__(subject, against)
        self.index, self.slack = index, slack
        self.cpu_seconds = -1

    def sample(self, action=None):
        reading = self.around(action or (lambda: self.subject.ask("sample", self.index)))
        self.test.assertGreaterEqual(reading.cpu_seconds, self.cpu_seconds, "the total fell")
        self.cpu_seconds = reading.cpu_seconds
        return reading

    def reset(self):
        self.test.assertEqual(self.around(lambda: self.subject.ask("reset", self.index)), "ok")

    def expect_no_figure(self, *statuses):
        return self.check_no_figure(self.sample(), *statuses)

    def expect_truth(self, **fields):
        """A true figure, in a reading that also has these fields."""
        return self.check_truth(self.sample(), **fields)

    def check_no_figure(self, reading, *statuses):
        self.test.assertIn(reading.status, statuses, reading)
        for figures in (reading, *reading.rows):
            self.test.assertEqual((figures.load, figures.cores), (-1, -1), figures)
        return reading

    def check_truth(self, reading, **fields):
        expected = {"status": "ok", **fields}
        self.test.assertEqual({name: getattr(reading, name) for name in expected}, expected,
                              reading)
        known = {name[0] for name in self.marks[0]
                 if isinstance(name, tuple) and self.window.covers(name)}
        if reading.rows:
            rows = {row.id: row for row in reading.rows}
            self.test.assertTrue(known and known <= set(rows), f"{known} against {set(rows)}")
            for row in known:
                self.check_figures(rows[row], row)
        # A list of processes has no figures of its own.
        if not reading.rows or reading.load != -1:
            self.check_figures(reading)
        return reading

    def check_figures(self, figures, row=None):
        if figures.status == "implausible" and self.window.may_hold_no_tick(row):
            return
        self.test.assertEqual(figures.status, "ok", figures)
        seconds = figures.window_ns / 1e9
        assert_within(seconds, self.window.rise("time"), f"the window of {figures}")
        cpu = "cpu" if row is None else (row, "cpu")
        if self.window.covers(cpu):
            assert_within(figures.cores * seconds, self.window.rise(cpu, self.slack),
                          f"the CPU time in {figures}")
        assert_within(figures.load, self.window.load(figures.capacity, self.slack, row),
                      f"the load in {figures}")

    def check_throttling(self, reading):
        """Needs truth.with_throttling()."""
        assert_within(reading.periods, self.window.rise("nr_periods"), "periods")
        assert_within(reading.throttled_periods, self.window.rise("nr_throttled"), "throttled")
        assert_within(reading.throttled_ns / 1e9, self.window.rise("throttled"), "throttled time")
        self.test.assertGreater(reading.throttled_periods, 0)
        self.test.assertAlmostEqual(
            reading.throttled, min(reading.throttled_periods / reading.periods, 1))

    def check_totals(self, reading, last_life):
        """Each is its value at the last life's last marks plus its value now."""
        for name in ("minor_faults", "voluntary_switches", "read_bytes", "written_bytes",
                     "run_queue_wait_ns"):
            assert_within(getattr(reading, name),
                          [old[name] + new[name] for old, new in zip(last_life, self.marks)], name)
