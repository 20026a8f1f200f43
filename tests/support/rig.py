"""What the end-to-end tests share: real CRIU, cgroups of their own, and the skip policy.

    class Restore(unittest.TestCase):
        def test_something(self):
            group = rig.Cgroup(self, quota=0.5)
            process = rig.Process(self, [rig.BUILD_DIR / "program"])
            process.restore(process.dump(), cgroup=group)
            process.send("sample")
            self.assertEqual(process.read_line(), "restored")

    if __name__ == "__main__":
        rig.main()

Processes, cgroups and folders are removed when the test that was given to them ends.
"""

from rig_base import (BUILD_DIR, SOURCE_DIR, main, require_own_namespaces, require_root, scratch,
                      skip, wait_until)
from rig_cgroup import Cgroup
from rig_process import Process, cpu_seconds, criu

__all__ = [
    "BUILD_DIR", "SOURCE_DIR", "Cgroup", "Process", "cpu_seconds", "criu", "main",
    "require_own_namespaces", "require_root", "scratch", "skip", "wait_until",
]
