"""The Python example across a real restore: the C ABI needs no glue."""

import sys
import time
import unittest

import rig

ROUNDING = 0.001


class Ctypes(unittest.TestCase):
    def sample(self, process):
        process.send("")
        status, *figures = (pair.split("=") for pair in process.read_line().split())
        return status[1], {name: float(value) for name, value in figures}

    def test_example_stays_right_across_a_restore(self):
        rig.criu()
        process = rig.Process(self, [sys.executable, rig.SOURCE_DIR / "examples/own_load.py"],
                              env={"LD_LIBRARY_PATH": str(rig.BUILD_DIR / ".libs")})
        status, before = self.sample(process)
        self.assertEqual(status, "not_yet")

        process.restore(process.dump())
        time.sleep(0.025)
        status, restored = self.sample(process)
        self.assertEqual((status, restored["load"], restored["cores"]), ("restored", -1, -1))
        self.assertGreaterEqual(restored["cpu_seconds"], before["cpu_seconds"])

        # Answering is the only work that it does.
        start = rig.cpu_seconds(process.pid)
        while rig.cpu_seconds(process.pid) < start + 0.1:
            status, last = self.sample(process)
            self.assertIn(status, ("ok", "too_soon"))
        time.sleep(0.025)
        status, last = self.sample(process)
        self.assertEqual(status, "ok")
        self.assertAlmostEqual(last["cpu_seconds"] - before["cpu_seconds"],
                               rig.cpu_seconds(process.pid), delta=0.02)
        self.assertAlmostEqual(last["load"], last["cores"] / last["capacity"], delta=2 * ROUNDING)


if __name__ == "__main__":
    rig.main()
