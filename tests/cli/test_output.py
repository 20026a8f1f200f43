"""Files, pipes and the cadence."""

import os
import resource
import signal
import stat
import subprocess
import time
import unittest
from pathlib import Path

import rig
from cli_rig import CPULOAD, Watcher, assert_refused, parse_rows, rows, run, series

FORMATS = ("table", "json", "csv", "prometheus")


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class Files(unittest.TestCase):
    def setUp(self):
        self.file = rig.scratch(self) / "cpuload.prom"
        self.file.write_text("earlier\n")

    def assert_untouched(self):
        self.assertEqual(list(self.file.parent.iterdir()), [self.file])
        self.assertEqual(self.file.read_text(), "earlier\n")

    def test_a_failed_start_leaves_the_file(self):
        for format in FORMATS:
            assert_refused(self, run("-p", 4194303, "--format", format, "-o", self.file), 1)
            self.assert_untouched()

    def test_a_failed_write_leaves_the_file(self):
        for format in FORMATS:
            result = run("-i", 0.02, "--format", format, "-o", self.file,
                         preexec_fn=limit_files_to(20))
            assert_refused(self, result, 1, self.file, "too large")
            self.assert_untouched()

    def test_a_later_failure_leaves_whole_rows(self):
        result = run("-i", 0.001, "--format", "json", "-o", self.file,
                     preexec_fn=limit_files_to(2000))
        assert_refused(self, result, 1, "too large")
        numbers = [row["seq"] for row in parse_rows(self.file.read_text())]
        self.assertEqual(numbers, list(range(1, max(numbers[-1], 3) + 1)))

    def test_an_unusable_output_is_a_failure(self):
        assert_refused(self, run("-o", self.file.parent / "gone/file"), 1, "gone/file")
        assert_refused(self, run("-o", self.file.parent), 1, "directory")
        with open("/dev/full", "w") as full:
            for arguments in (["-i", 0.02], ["--help"]):
                assert_refused(self, run(*arguments, stdout=full), 1, "No space left")

    def test_links_and_modes_are_kept(self):
        link, new = self.file.with_name("link"), self.file.with_name("new")
        link.symlink_to(self.file)
        dangling = self.file.with_name("dangling")
        dangling.symlink_to("not-yet")
        self.file.chmod(0o640)
        for path in (link, new, dangling):
            run("-i", 0.001, "-n", 2, "--format", "prometheus", "-o", path, umask=0o022)
            self.assertEqual(path.read_text().count("# TYPE cpuload_target_info"), 1)
        self.assertTrue(link.is_symlink() and dangling.is_symlink())
        self.assertEqual([stat.S_IMODE(path.stat().st_mode) for path in (link, new)], [0o640, 0o644])

    def test_a_log_behind_dev_stdout_is_added_to(self):
        with self.file.open("a") as log:
            run("-i", 0.001, "-n", 1, "--format", "csv", "-o", "/dev/stdout", stdout=log)
        self.assertRegex(self.file.read_text(), r"\Aearlier\nseq,")

    def test_a_reader_never_sees_part_of_an_exposition(self):
        self.file.unlink()
        watcher = Watcher(self, "-o", self.file, interval=0.001, format="prometheus")
        rig.wait_until(self.file.exists, "the file")
        times = set()
        while len(times) < 100:
            (stamp,) = series(self.file.read_text(), "last_sample_timestamp_seconds")
            times.add(stamp)
            self.assertEqual(list(self.file.parent.glob("*.prom")), [self.file])
            self.assertIsNone(watcher.poll())
        watcher.interrupt()
        self.assertEqual(list(self.file.parent.iterdir()), [self.file])


class Pipes(unittest.TestCase):
    def start(self, *arguments):
        process = subprocess.Popen([CPULOAD, *arguments], stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def test_a_closed_pipe_ends_it_quietly_and_at_once(self):
        for interval in ("0.00001", "1000"):
            process = self.start("-i", interval)
            process.stdout.close()
            self.assertEqual((process.wait(60), process.stderr.read()), (0, b""))

    def test_a_full_pipe_does_not_make_it_deaf_to_signals(self):
        process = self.start("-i", "0.00001", "--format", "prometheus")
        rig.wait_until(lambda: "pipe_write" in Path(f"/proc/{process.pid}/wchan").read_text(),
                       "the pipe to fill")
        process.terminate()
        self.assertEqual(process.wait(60), 0)

    def test_a_table_in_a_pipe_is_plain_with_one_header(self):
        text = run("-i", 0.001, "-n", 60).stdout
        self.assertTrue(text.isascii() and "\033" not in text)
        header, *lines = text.split("\n\n")[0].splitlines()
        self.assertEqual([len(line.split()) for line in lines], [len(header.split())] * 60)


class Cadence(unittest.TestCase):
    def test_a_late_row_does_not_delay_the_ones_after_it(self):
        watcher = Watcher(self, interval=0.2)
        earlier = [watcher.row()["time"] for _ in range(4)]
        watcher.pause()
        watcher.ready_lines()
        time.sleep(0.04)
        watcher.resume()
        later = (watcher.row()["time"] for _ in range(15))
        # On a busy machine any one row may be late, so one pair on the same beat is enough.
        self.assertTrue(any((b - a + 0.01) % 0.2 < 0.02 for b in later for a in earlier))

    def test_the_shortest_window_is_never_too_soon(self):
        self.assertEqual({row["status"] for row in rows("-p", 1, "-i", 0.02, "-n", 25)}, {"ok"})

    def test_a_shorter_one_says_so(self):
        self.assertIn("too_soon", [row["status"] for row in rows("-p", 1, "-i", 0.001, "-n", 50)])

    def test_missed_intervals_are_not_made_up_for(self):
        watcher = Watcher(self, interval=0.1)
        watcher.row()
        os.kill(watcher.pid, signal.SIGSTOP)
        time.sleep(0.6)
        watcher.resume()
        times = [watcher.row()["time"] for _ in range(5)]
        self.assertGreater(min(b - a for a, b in zip(times, times[1:])), 0.049)


if __name__ == "__main__":
    rig.main()
