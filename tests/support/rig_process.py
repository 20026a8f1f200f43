"""Processes that a test talks to, and dumps and restores with real CRIU."""

import ctypes
import fcntl
import functools
import os
import select
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from rig_base import PATIENCE_SECONDS, SOURCE_DIR, require_root, scratch, skip, wait_until

PR_SET_CHILD_SUBREAPER = 36
PIPE_BYTES = 1 << 20


@functools.cache
def _find_criu():
    return subprocess.run([SOURCE_DIR / "scripts/get-criu", "--no-download"],
                          capture_output=True, text=True)


def criu():
    """The path of a CRIU that works. Skips the test if there is none."""
    require_root("CRIU")
    return (os.environ.get("CPULOAD_CRIU") or _find_criu().stdout.strip()
            or skip(_find_criu().stderr.strip()))


def cpu_seconds(pid):
    """The scheduler's total for the live threads of a process. A restore sets it back to 0."""
    files = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(file.read_text().split()[0]) for file in files) / 1e9


@contextmanager
def _adopting_orphans():
    """A PID is taken until its process is reaped, and init can take a second over that."""
    prctl = ctypes.CDLL(None).prctl
    prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    try:
        yield
    finally:
        prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(0))


class Process:
    """A program in a session of its own. Its three standard pipes last through restores."""

    def __init__(self, test, argv, cgroup=None, env=None, cwd="/", identity=None):
        """`env` adds to this process's environment.

        To restore an image from another machine, give no argv, and the dumped one's `identity`.
        """
        self._folder = scratch(test)
        (stdin, self._input), (self._output, stdout), (self._errors, stderr) = (
            os.pipe(), os.pipe(), os.pipe())
        self._far_ends = (stdin, stdout, stderr)
        self._descriptors = [self._input, self._output, self._errors, *self._far_ends]
        for descriptor in self._far_ends:
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        self._unread = self._error_text = b""
        self._status = -signal.SIGKILL
        test.addCleanup(self.close)
        if argv:
            child = subprocess.Popen(
                cgroup.command(argv) if cgroup else argv, stdin=stdin, stdout=stdout, stderr=stderr,
                env={**os.environ, **(env or {})}, cwd=cwd, start_new_session=True)
            child.returncode = 0  # poll() below reaps it, in each of its lives
            self._status = None
            identity = child.pid, [os.fstat(descriptor).st_ino for descriptor in self._far_ends]
        self.identity = identity
        self.pid, self._pipe_inodes = identity

    def close(self):
        """Only a test that starts hundreds need call this."""
        self.kill()
        while self._descriptors:
            os.close(self._descriptors.pop())

    def send(self, line):
        os.write(self._input, f"{line}\n".encode())

    def read_line(self, timeout=PATIENCE_SECONDS):
        """The next line of standard output, without its end."""
        deadline = time.monotonic() + timeout
        while b"\n" not in self._unread:
            has_ended = self.poll() is not None
            if select.select([self._output], [], [], 0 if has_ended else 0.1)[0]:
                self._unread += os.read(self._output, PIPE_BYTES)
            elif has_ended or time.monotonic() > deadline:
                raise AssertionError(
                    f"no line from process {self.pid} (status {self._status}): {self.errors()}")
        line, self._unread = self._unread.split(b"\n", 1)
        return line.decode(errors="surrogateescape")

    def ready_lines(self):
        """The whole lines of standard output that can be had without waiting."""
        *lines, self._unread = (self._unread + _drain(self._output)).split(b"\n")
        return [line.decode(errors="surrogateescape") for line in lines]

    def errors(self):
        """All of standard error so far."""
        self._error_text += _drain(self._errors)
        return self._error_text.decode(errors="replace")

    def poll(self):
        """None while it runs, then its exit status, or minus the signal."""
        if self._status is None:
            pid, status = os.waitpid(self.pid, os.WNOHANG)
            if pid:
                self._status = os.waitstatus_to_exitcode(status)
        return self._status

    def wait(self):
        wait_until(lambda: self.poll() is not None, f"process {self.pid} to end")
        return self._status

    def kill(self):
        """Ends its whole process group."""
        if self._status is None:
            with _adopting_orphans():
                os.killpg(self.pid, signal.SIGKILL)
                self._reap_group()

    def _reap_group(self):
        self.wait()
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-self.pid, 0)

    def dump(self, leave_running=False, options=()):
        """Returns the folder of the image."""
        image = Path(tempfile.mkdtemp(dir=self._folder))
        with _adopting_orphans():
            _run_criu("dump", image, ["--tree", str(self.pid), *options,
                                      *(["--leave-running"] if leave_running else [])])
            if not leave_running:
                self._reap_group()
        return image

    def restore(self, image, cgroup=None, options=()):
        """Returns once it runs again: in `cgroup`, or else in the cgroup of the test."""
        arguments = ["--restore-detached", *options]
        for descriptor, inode in zip(self._far_ends, self._pipe_inodes):
            arguments += ["--inherit-fd", f"fd[{descriptor}]:pipe:[{inode}]"]
        with _adopting_orphans():
            _run_criu("restore", image, arguments, cgroup, self._far_ends)
        self._status = None


def _drain(descriptor):
    return os.read(descriptor, PIPE_BYTES) if select.select([descriptor], [], [], 0)[0] else b""


def _run_criu(action, image, arguments, cgroup=None, descriptors=()):
    log = Path(image) / f"{action}.log"
    argv = [criu(), action, "--images-dir", str(image), "--log-file", log.name,
            "--manage-cgroups=ignore", *arguments]
    result = subprocess.run(cgroup.command(argv) if cgroup else argv, pass_fds=descriptors,
                            stdin=subprocess.DEVNULL, capture_output=True, text=True,
                            timeout=PATIENCE_SECONDS)
    if result.returncode != 0:
        details = log.read_text(errors="replace")[-3000:] if log.exists() else ""
        raise AssertionError(f"criu {action} failed:\n{result.stderr}{details}")
