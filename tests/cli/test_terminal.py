"""The table on a terminal."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import unicodedata
import unittest

import rig
from cli_recording import Recording
from cli_rig import CPULOAD, Service

STYLE = re.compile("\033\\[[\\d;]*m")


def width(line):
    return sum(1 + (unicodedata.east_asian_width(c) == "W") for c in STYLE.sub("", line))


class Terminal:
    def __init__(self, test, *arguments, columns=80, lines=24, **environment):
        self.master, slave = pty.openpty()
        test.addCleanup(os.close, self.master)
        self.resize(columns, lines)
        self.process = subprocess.Popen(
            [CPULOAD, *map(str, arguments)], stdin=slave, stdout=slave, stderr=slave,
            env={**os.environ, "TERM": "xterm", "LC_ALL": "C.UTF-8", "NO_COLOR": "", **environment},
            start_new_session=True, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.close(slave)
        test.addCleanup(self.process.wait)
        test.addCleanup(self.process.kill)
        self.output = b""

    def resize(self, columns, lines=24):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def read(self, until=None):
        """All lines so far, once they hold `until`, or else at the end."""
        while until is None or until.encode() not in self.output:
            assert select.select([self.master], [], [], 60)[0], self.output
            try:
                self.output += os.read(self.master, 65536)
            except OSError:
                assert until is None, self.output
                break
        return self.output.decode(errors="replace").split("\r\n")


class Table(unittest.TestCase):
    def test_every_table_fits_the_width(self):
        service = Service(self, "日本語\033日")
        for target in ([], ["--per-cpu"], ["--cgroup", "/"], ["--all", "--metrics", "--top", 9],
                       ["-p", service.pid, "--threads"], ["-p", service.pid, "--explain"],
                       ["--name", "^日本語", "--metrics"], ["--", "true"]):
            for columns in (20, 40, 80, 160):
                with self.subTest(target, columns=columns):
                    terminal = Terminal(self, "-i", 0.02, "-n", 1, *target, columns=columns)
                    self.assertLessEqual(max(map(width, terminal.read())), columns)
                    self.assertEqual(terminal.process.wait(), 0)

    def test_cores_limit_load_and_throttling_are_side_by_side_at_80_columns(self):
        header = STYLE.sub("", Terminal(self, "-p", 1, "-n", 1, "-i", 0.02).read()[0])
        self.assertRegex(header, "CORES +LIMIT +LOAD +THROTTLED")

    def test_the_bar_shows_the_load(self):
        for locale, full, empty in [("C.UTF-8", "█", "·"), ("C", "#", ".")]:
            machine = Recording(self, cpus=1)
            terminal = Terminal(self, "--root", machine.root, "-i", 0.3, LC_ALL=locale, NO_COLOR="1")
            terminal.read("too_soon")
            for step in range(1, 200):
                machine.set_cpus({0: (75 * step, 25 * step)})
                machine.advance()
                terminal.output = b""
                if "%" in (text := "".join(terminal.read("\n"))):
                    break
            bar = re.search(f"75.0% ({full}+)([{empty}]+) ", text)
            self.assertAlmostEqual(len(bar[1]), 0.75 * len(bar[1] + bar[2]), delta=0.5)

    def test_a_header_is_always_in_sight(self):
        lines = Terminal(self, "-i", 0.001, "-n", 40, lines=10).read()[:40]
        for top in range(len(lines) - 9):
            self.assertEqual(sum("CORES" in line for line in lines[top:top + 9]), 1)

    def test_a_resize_is_followed(self):
        terminal = Terminal(self, "-i", 0.02, columns=40, lines=1000)
        self.assertNotIn("STEAL", terminal.read("\n")[0])
        terminal.resize(160, 1000)
        terminal.read("STEAL")

    def test_a_restore_catches_the_eye_with_and_without_colour(self):
        for environment, coloured in [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]:
            machine = Recording(self)
            machine.set_process(7, 0)
            machine.set_process(8, 0)
            machine.write("service.pid", "7")
            terminal = Terminal(self, "--root", machine.root, "--pidfile", "service.pid", "--follow",
                                "-i", 0.02, **environment)
            terminal.read("too_soon")
            machine.write("service.pid", "8")
            machine.advance()
            terminal.read("replaced")
            os.write(terminal.master, b"\x03")
            lines = terminal.read()
            (mark,) = [line for line in lines if "==" in line]
            self.assertEqual((width(mark), "\033[1;7" in mark), (80, coloured))
            self.assertEqual(b"\033" in terminal.output, coloured)
            self.assertRegex("".join(lines), "discarded: 1 replaced")
            self.assertEqual(terminal.process.wait(), 0)

    def test_ctrl_c_reaches_a_command_once(self):
        script = ("import os, signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])\n"
                  "print('ready', flush=True)\nsignal.sigwait([signal.SIGINT])\n"
                  "os._exit(1 if signal.sigtimedwait([signal.SIGINT], 0.3) else 42)")
        terminal = Terminal(self, "--", sys.executable, "-c", script)
        terminal.read("ready")
        os.write(terminal.master, b"\x03")
        self.assertIn("exit status 42", "".join(terminal.read()))


if __name__ == "__main__":
    rig.main()
