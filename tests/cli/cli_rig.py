"""Runs the installed command, and the processes that it watches."""

import json
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import rig

PREFIX = rig.BUILD_DIR / "tests/cli/installed"
CPULOAD = str(PREFIX / "bin/cpuload")
PPOLL = {"x86_64": "271", "aarch64": "73", "riscv64": "73", "ppc64le": "281", "s390x": "302"}

# Burns CPU on request: "burn SECONDS", "spin" for good, or "name NAME".
SERVICE = """
import sys, time
for line in sys.stdin:
    verb, *arguments = line.split()
    if verb == "name":
        with open("/proc/self/comm", "w") as comm:
            comm.write(arguments[0])
    end = time.process_time() + (float(arguments[0]) if verb == "burn" else 0)
    while time.process_time() < end:
        pass
    print("done", flush=True)
    while verb == "spin":
        pass
"""


def tool(name):
    return shutil.which(name) or rig.skip(f"{name} is not installed")


def run(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 60, **options}
    return subprocess.run([CPULOAD, *map(str, arguments)], encoding="utf-8", **options)


def parse_rows(text):
    return [json.loads(line) for line in text.splitlines()]


def rows(*arguments):
    result = run("--format", "json", *arguments)
    assert result.returncode == 0, result.stderr
    return parse_rows(result.stdout)


def series(exposition, metric, **labels):
    """The values of the series of cpuload_METRIC that have these labels."""
    found = re.findall(rf"^cpuload_{metric}{{(.*)}} (\S+)$", exposition, re.MULTILINE)
    return [float(value) for text, value in found
            if all(f',{name}="{wanted}"' in "," + text for name, wanted in labels.items())]


def assert_refused(test, result, status, *words):
    test.assertEqual(result.returncode, status, result.stderr)
    test.assertFalse(result.stdout)
    test.assertRegex(result.stderr, r"\Acpuload: [^\n]+\n\Z")
    for word in words:
        test.assertIn(str(word), result.stderr)


def state_of(pid):
    return Path(f"/proc/{pid}/stat").read_bytes().rsplit(b")", 1)[1].split()[0].decode()


class Service(rig.Process):
    def __init__(self, test, name="service", arguments=(), **options):
        super().__init__(test, [sys.executable, "-c", SERVICE, *arguments], **options)
        self.ask(f"name {name}")

    def ask(self, request):
        self.send(request)
        assert self.read_line() == "done"
        rig.wait_until(lambda: request == "spin" or state_of(self.pid) == "S", "the service to idle")


class Watcher(rig.Process):
    def __init__(self, test, *arguments, interval=0.05, format="json", **options):
        argv = [CPULOAD, "-i", interval, "--format", format, *arguments]
        super().__init__(test, list(map(str, argv)), **options)
        self.seen = []

    def row(self):
        self.seen.append(json.loads(self.read_line()))
        return self.seen[-1]

    def row_with(self, **wanted):
        """Skips rows until one has these values."""
        return rig.wait_until(lambda: wanted.items() <= (row := self.row()).items() and row, wanted)

    def pause(self):
        """Stops it between two intervals, so that all it read so far is in its output."""
        ppoll = PPOLL.get(platform.machine()) or rig.skip("ppoll's number is not known here")
        proc = Path(f"/proc/{self.pid}")

        def stopped_asleep():
            self.resume()
            rig.wait_until(lambda: self.poll() is not None or state_of(self.pid) == "S", "a sleep")
            if self.poll() is not None:
                return True
            os.kill(self.pid, signal.SIGSTOP)
            rig.wait_until(lambda: state_of(self.pid) in "TZ", "the stop")
            return state_of(self.pid) == "Z" or (proc / "syscall").read_text().split()[0] == ppoll

        rig.wait_until(stopped_asleep, "cpuload to sleep")

    def resume(self):
        if self.poll() is None:
            os.kill(self.pid, signal.SIGCONT)

    def step_lines(self):
        """Of a paused watcher: what it prints from its next interval on, until it is paused."""
        self.ready_lines()
        self.resume()
        first = self.read_line()
        self.pause()
        return [first, *self.ready_lines()]

    def step(self):
        """Of a paused watcher: the rows of its next interval."""
        found = [json.loads(line) for line in self.step_lines()]
        return [row for row in found if row["seq"] == found[0]["seq"]]

    def interrupt(self):
        """Returns the rest of its output."""
        os.kill(self.pid, signal.SIGINT)
        self.resume()
        assert self.wait() == 0, self.errors()
        return "\n".join(self.ready_lines())
