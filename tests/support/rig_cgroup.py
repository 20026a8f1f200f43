"""Cgroups that a test makes and removes, on v1, v2 or hybrid."""

import errno
import os
import signal
import uuid
from contextlib import suppress
from pathlib import Path

from rig_base import require_root, skip, wait_until

CONTROLLERS = ("cpu", "cpuacct", "cpuset")


def _find_mounts():
    """The mount point of each v1 controller, and of v2 as "unified"."""
    mounts = {}
    for line in Path("/proc/self/mounts").read_text().splitlines():
        _, folder, kind, options = line.split()[:4]
        if kind == "cgroup2":
            mounts.setdefault("unified", Path(folder))
        elif kind == "cgroup":
            for name in set(CONTROLLERS) & set(options.split(",")):
                mounts.setdefault(name, Path(folder))
    return mounts


class Cgroup:
    """One group, under the same `path` in every hierarchy that concerns CPUs."""

    def __init__(self, test, parent=None, quota=None, cpus=None):
        require_root("making a cgroup")
        self._mounts = _find_mounts()
        self.is_v2 = "cpu" not in self._mounts
        self._require_controllers()
        self._parent = parent
        self.path = f"{parent.path if parent else ''}/cpuload-test-{uuid.uuid4().hex[:12]}"
        test.addCleanup(self.remove)
        self.create()
        if quota is not None:
            self.set_quota(quota)
        if cpus is not None:
            self.set_cpus(cpus)

    def _require_controllers(self):
        found = set(self._mounts)
        if self.is_v2 and "unified" in found:
            enabled = (self._mounts["unified"] / "cgroup.subtree_control").read_text()
            found = {"cpuacct", *enabled.split()}
        if missing := sorted(set(CONTROLLERS) - found):
            skip(f"the root cgroup does not offer {', '.join(missing)}")
        if not all(os.access(mount, os.W_OK) for mount in self._mounts.values()):
            skip("the cgroup hierarchy is read-only")

    def folder(self, controller="cpu"):
        """Of "cpu", "cpuacct", "cpuset" or "unified"."""
        return self._mounts["unified" if self.is_v2 else controller] / self.path[1:]

    def _folders(self):
        return sorted({mount / self.path[1:] for mount in self._mounts.values()})

    def create(self):
        """Only for use after remove()."""
        if self.is_v2 and self._parent:
            (self._parent.folder() / "cgroup.subtree_control").write_text("+cpu +cpuset")
        for folder in self._folders():
            folder.mkdir()
            folder.chmod(0o755)  # for unprivileged readers, whatever the umask
        if not self.is_v2:
            folder = self.folder("cpuset")
            for name in ("cpuset.cpus", "cpuset.mems"):
                (folder / name).write_text((folder.parent / name).read_text())

    def remove(self):
        """Kills what is still in the group."""
        for folder in self._folders():
            wait_until(lambda: _try_to_remove(folder), f"{folder} to empty")

    def set_quota(self, cores, period_us=100_000):
        """None lifts the quota."""
        quota_us = None if cores is None else round(cores * period_us)
        if self.is_v2:
            (self.folder() / "cpu.max").write_text(f"{quota_us or 'max'} {period_us}")
        else:
            (self.folder() / "cpu.cfs_period_us").write_text(str(period_us))
            (self.folder() / "cpu.cfs_quota_us").write_text(str(quota_us or -1))

    def set_cpus(self, cpus):
        (self.folder("cpuset") / "cpuset.cpus").write_text(",".join(map(str, cpus)))

    def add(self, pid):
        for folder in self._folders():
            (folder / "cgroup.procs").write_text(str(pid))

    def command(self, argv):
        """An argv that starts `argv` inside the group, with the same PID."""
        joins = "".join(f"echo 0 >'{folder}/cgroup.procs' && " for folder in self._folders())
        return ["sh", "-c", joins + 'exec "$@"', "sh", *map(str, argv)]

    def stat(self):
        """cpu.stat, as a dict of numbers."""
        lines = (self.folder() / "cpu.stat").read_text().splitlines()
        return {name: int(value) for name, value in map(str.split, lines)}

    def cpu_seconds(self):
        if self.is_v2:
            return self.stat()["usage_usec"] / 1e6
        return int((self.folder("cpuacct") / "cpuacct.usage").read_text()) / 1e9

    def throttled_seconds(self):
        stat = self.stat()
        return stat["throttled_usec"] / 1e6 if self.is_v2 else stat["throttled_time"] / 1e9


def _try_to_remove(folder):
    if not folder.exists():
        return True
    for pid in map(int, (folder / "cgroup.procs").read_text().split()):
        # v2 lists a process of another PID namespace as 0.
        if pid not in (0, os.getpid()):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    try:
        folder.rmdir()
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
    return not folder.exists()
