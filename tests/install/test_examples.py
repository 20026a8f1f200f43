"""The programs in examples/ do what their first lines say."""

import subprocess
import unittest

import rig

BUSY = ["sh", "-c", "while :; do :; done"]


def example(name):
    return str(rig.BUILD_DIR / "examples" / name)


def output(argv):
    return subprocess.run(argv, check=True, stdout=subprocess.PIPE, text=True,
                          errors="replace").stdout


class Examples(unittest.TestCase):
    def test_own_load(self):
        self.assertRegex(output([example("own-load")]), r"\A(load 0\.(?!000)\d{3}\n){3}\Z")

    def test_throttling(self):
        group = rig.Cgroup(self, quota=0.75)
        self.assertIn(f"{group.path} allows 0.75 cores",
                      output(group.command([example("throttling")])))

    def test_busiest_process(self):
        rig.Process(self, BUSY)
        self.assertRegex(output([example("busiest-process")]), r"\A\d+ \(.*\) used (?!0\.000)\d")

    def test_watch_process(self):
        sleeper = rig.Process(self, ["sleep", "60"])
        watcher = rig.Process(self, [example("watch-process"), str(sleeper.pid)])
        self.assertIn("no earlier sample", watcher.read_line())
        self.assertRegex(watcher.read_line(), r"^0\.0\d\d of [\d.]+ cores")


if __name__ == "__main__":
    rig.main()
