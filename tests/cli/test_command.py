"""cpuload -- COMMAND."""

import os
import resource
import signal
import subprocess
import sys
import unittest

import rig
from cli_rig import CPULOAD, assert_refused, parse_rows, run

# Ten children and five orphans of 40 ms each. Every process prints its own CPU clock as it ends.
# The first stays until all are reaped, so that the test's own getrusage() has them too.
FAMILY = """
import os, time
def finish(seconds):
    while time.process_time() < seconds:
        pass
    os.write(1, b"%f\\n" % time.process_time())
    os.write(report, b"%d " % os.getpid())
    os._exit(0)
reports, report = os.pipe()
for number in range(15):
    if not os.fork():
        finish(0.04 if number < 10 or not os.fork() else 0)
    os.wait()
os.close(report)
for pid in open(reports).read().split():
    while os.path.exists(f"/proc/{pid}"):
        time.sleep(0.005)
print(time.process_time())
"""


def children_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


class Measuring(unittest.TestCase):
    def test_short_children_and_orphans_count_once(self):
        for interval in (0.05, 10):
            before = children_seconds()
            result = run("-i", interval, "--format", "json", "--", sys.executable, "-c", FAMILY)
            rows = parse_rows(result.stderr)
            totals = [row["cpu_seconds"] for row in rows]
            self.assertEqual({row["target"] for row in rows}, {"tree"})
            self.assertEqual(totals, sorted(totals))
            self.assertGreater(totals[-1], sum(map(float, result.stdout.split())) - 0.001)
            self.assertLess(totals[-1], children_seconds() - before)

    def test_a_command_shorter_than_a_window_still_has_its_total(self):
        (row,) = parse_rows(run("--format", "json", "--", "sh", "-c", "exit 3").stderr)
        self.assertEqual(row["exit_status"], 3)
        self.assertGreater(min(row["cpu_seconds"], row["elapsed_seconds"]), 0)

    def test_orphans_are_reaped_as_they_exit(self):
        script = "pid=$(true & echo $!); while [ -e /proc/$pid ]; do sleep 0.01; done"
        self.assertEqual(run("-i", 1000, "--", "sh", "-c", script).returncode, 0)

    def test_a_daemon_does_not_hold_up_the_end(self):
        process = rig.Process(self, [CPULOAD, "--", "sh", "-c", "sleep 1000 & echo $!"])
        self.addCleanup(os.kill, int(process.read_line()), signal.SIGKILL)
        self.assertEqual(process.wait(), 0)

    def test_count_limits_the_rows_and_not_the_command(self):
        result = run("-i", 0.02, "-n", 1, "--format", "json", "--", "sh", "-c", "sleep 0.2; echo a")
        self.assertEqual((result.stdout, len(parse_rows(result.stderr))), ("a\n", 1))


class Transparency(unittest.TestCase):
    def test_streams_and_status_are_the_commands(self):
        result = run("--", "sh", "-c", "cat; exit 7", input="hello\n")
        self.assertEqual((result.returncode, result.stdout), (7, "hello\n"))
        self.assertRegex(result.stderr, r"exit status 7, [\d.]+ CPU seconds, [\d.]+ seconds elapsed")

    def test_with_output_only_the_summary_is_on_standard_error(self):
        file = rig.scratch(self) / "rows.json"
        result = run("--format", "json", "-o", file, "--", "true")
        self.assertEqual(parse_rows(file.read_text())[-1]["exit_status"], 0)
        self.assertRegex(result.stderr, r"\A\nSummary of .*\n  exit status 0")

    def test_the_command_inherits_nothing_of_cpuloads(self):
        def unusual_start():
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1, signal.SIGCHLD])

        for probe in (["grep", "^Sig[BI]", "/proc/self/status"], ["ls", "/proc/self/fd"]):
            result = run("-o", "/dev/null", "--", *probe, preexec_fn=unusual_start)
            self.assertEqual((result.returncode, result.stdout),
                             (0, subprocess.check_output(probe, preexec_fn=unusual_start, text=True)))

    def test_signals_are_passed_on(self):
        numbers = [signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2]
        script = (f"import signal\nwanted = {list(map(int, numbers))}\n"
                  "signal.pthread_sigmask(signal.SIG_BLOCK, wanted)\nprint(flush=True)\n"
                  "while True: print(int(signal.sigwait(wanted)), flush=True)")
        process = rig.Process(self, ["env", "--default-signal", CPULOAD, "--", sys.executable, "-c",
                                     script])
        process.read_line()
        for number in numbers:
            os.kill(process.pid, number)
            self.assertEqual(int(process.read_line()), number)
        os.kill(process.pid, signal.SIGTERM)
        self.assertEqual(process.wait(), 128 + signal.SIGTERM)
        self.assertIn("killed by signal 15", process.errors())

    def test_a_command_that_cannot_run(self):
        assert_refused(self, run("--", "no-such-program"), 127, "no-such-program")
        assert_refused(self, run("--", "/etc/passwd"), 126, "Permission denied")

    def test_a_failed_start_does_not_run_the_command(self):
        assert_refused(self, run("-o", rig.scratch(self) / "gone/file", "--", "echo", "ran"), 1)

    def test_a_failed_write_does_not_cut_the_command_short(self):
        for status, expected in [(0, 1), (5, 5)]:
            result = run("-i", 0.02, "-o", "/dev/full", "--", "sh", "-c",
                         f"sleep 0.1; echo whole; exit {status}")
            self.assertEqual((result.returncode, result.stdout), (expected, "whole\n"))
            self.assertEqual(result.stderr.count("\n"), 1)


if __name__ == "__main__":
    rig.main()
