"""Judges the records of one sampler in a storm.

It knows of restores from a counter that the test raises while the subject is dumped, and of the
hooks likewise. Nothing that the library looks at tells it so.
"""

import re
from collections import Counter, namedtuple

from truth import Window, assert_within, busy_and_waiting

# The two halves of the counter. An odd number of hook events means "between the hooks".
HOOK, RESTORE = 1, 1 << 32

Mark = namedtuple("Mark", "restores hooks time truth")
Record = namedtuple("Record", "index status load cores capacity window total before after")


def parse_record(line):
    index, status, load, cores, capacity, window_ns, total, *marks = line.rstrip("\n").split("|")
    before, after = (Mark(*divmod(int(events), RESTORE), int(time_ns) / 1e9, truth)
                     for events, time_ns, truth in (marks[:3], marks[3:]))
    return Record(int(index), status, float(load), float(cores), float(capacity),
                  int(window_ns) / 1e9, float(total), before, after)


def first_number(seconds_each):
    return lambda text: {"cpu": int(re.search(r"\d+", text)[0]) * seconds_each}


def cpu_line(number):
    return lambda text: busy_and_waiting(text.split(";")[number])


def require(is_true, fault):
    if not is_true:
        raise AssertionError(fault)


def touches_hooks(first, last):
    return first.hooks != last.hooks or first.hooks % 2 == 1


class Oracle:
    def __init__(self, name, parse_truth, slack, has_total):
        self.name, self.parse_truth = name, parse_truth
        # The finest truths are cut to microseconds, getrusage()'s in two parts.
        self.slack = slack + 2e-6
        self.has_total = has_total
        self.baseline = None
        self.total = -1
        self.restores_paid_for = 0
        self.counts, self.faults = Counter(), []

    def judge(self, record):
        self.counts["samples"] += 1
        self.counts["dumped in mid-sample"] += record.before.restores != record.after.restores
        try:
            self.check(record)
        except AssertionError as fault:
            self.faults.append(f"{self.name}: {fault}\n  from {self.baseline}\n  to   {record}")
        if record.status not in ("too_soon", "checkpointing"):
            self.baseline = record

    def check(self, record):
        if record.status == "too_soon":
            self.check_repeat(record)
        elif record.status == "ok":
            self.check_figure(record)
        else:
            self.counts[record.status] += 1
            self.check_loss(record)
        # A row is new after a restore, so only a target's own total is known to carry on.
        if self.has_total:
            total, self.total = self.total, record.total
            require(record.total >= total, "the total fell")

    def check_repeat(self, record):
        baseline = self.baseline
        require(record.load == baseline.load, "too soon, but not the last figure")
        require(record.load == -1 or baseline.after.restores == record.before.restores,
                "a figure from before a restore is repeated")

    def check_loss(self, record):
        require((record.load, record.cores) == (-1, -1), "a figure beside a bad status")
        if record.status == "checkpointing":
            require(touches_hooks(record.before, record.after), "paused outside the hooks")
        elif self.baseline is None:
            require(record.status == "not_yet", "a bad first sample")
        elif record.status == "implausible":
            require(self.window_of(record).may_hold_no_tick(), "a good window is implausible")
        else:
            require(record.status == "restored", "a window is lost for another reason")
            if not touches_hooks(self.baseline.before, record.after):
                self.restores_paid_for = max(self.restores_paid_for,
                                             self.baseline.before.restores) + 1
                require(self.restores_paid_for <= record.after.restores,
                        "a window is lost that spans no restore")

    def window_of(self, record):
        return Window(*([{"time": mark.time, **self.parse_truth(mark.truth)}
                         for mark in (sample.before, sample.after)]
                        for sample in (self.baseline, record)))

    def check_figure(self, record):
        baseline = self.baseline
        require(baseline.after.restores == record.before.restores, "a figure spans a restore")
        require(0 <= record.load <= 1, "the load is out of range")
        if baseline.before.restores != record.after.restores:
            # An outer mark is of another life. test_every_moment.py pins these values down.
            self.counts["figures beside a dump"] += 1
            return
        window = self.window_of(record)
        assert_within(record.window, window.rise("time"), "the window")
        assert_within(record.load, window.load(record.capacity, self.slack), "the load")
        if window.covers("cpu"):
            assert_within(record.cores * record.window, window.rise("cpu", self.slack), "CPU time")
        self.counts["true figures"] += 1
