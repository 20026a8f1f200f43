"""Real CRIU: a restore of the watched service, and of cpuload itself."""

import json
import struct
import time
import unittest

import rig
from cli_rig import Service, Watcher


def statuses(rows):
    """Without repeats."""
    return [row["status"] for i, row in enumerate(rows) if not i or row["status"] != rows[i - 1]["status"]]


def set_clocks(image, seconds):
    """As on another host. The image is two magic numbers, a size, and two protobuf timespecs."""
    varint = bytes(seconds >> shift & 0x7f | (shift < 28) << 7 for shift in range(0, 35, 7))
    timespec = b"\x08" + varint + b"\x10\x00"
    message = b"".join(bytes([tag, len(timespec)]) + timespec for tag in (0x0a, 0x12))
    for file in list(image.glob("timens-*.img")) or rig.skip("the kernel has no time namespaces"):
        file.write_bytes(file.read_bytes()[:8] + struct.pack("I", len(message)) + message)


class WatchedService(unittest.TestCase):
    def follow(self, service, *target):
        watcher = Watcher(self, *target, "--follow")
        service.ask("burn 0.2")
        watcher.pause()
        watcher.seen += map(json.loads, watcher.ready_lines())
        (before,) = watcher.step()
        watcher.resume()
        image = service.dump()
        watcher.row_with(status="exited")
        service.restore(image)
        watcher.row_with(status="replaced")
        watcher.pause()
        watcher.seen += map(json.loads, watcher.ready_lines())
        watcher.seen += watcher.step()
        start = rig.cpu_seconds(service.pid)
        service.ask("burn 0.1")
        (after,) = watcher.step()

        totals = [row["cpu_seconds"] for row in watcher.seen]
        self.assertEqual(totals, sorted(totals))
        self.assertEqual(statuses(watcher.seen + [after]), ["ok", "exited", "replaced", "ok"])
        self.assertTrue(all(row["cores"] is None for row in watcher.seen if row["status"] != "ok"))
        self.assertAlmostEqual(after["cores"] * after["window_seconds"],
                               rig.cpu_seconds(service.pid) - start, delta=0.005)
        # The dump's own work in the process may or may not have been seen.
        self.assertAlmostEqual(after["cpu_seconds"],
                               before["cpu_seconds"] + rig.cpu_seconds(service.pid), delta=0.03)

    def test_by_pid(self):
        service = Service(self)
        self.follow(service, "-p", service.pid)

    def test_by_pidfile(self):
        service = Service(self)
        pidfile = rig.scratch(self) / "service.pid"
        pidfile.write_text(f"{service.pid}\n")
        self.follow(service, "--pidfile", pidfile)

    def test_by_name(self):
        self.follow(Service(self, "restored-one"), "--name", "^restored-one$")

    def test_counters_that_overtook_within_one_interval_give_no_figure(self):
        service = Service(self)
        following, plain = Watcher(self, "-p", service.pid, "--follow"), Watcher(self, "-p", service.pid)
        for watcher in (following, plain):
            watcher.row()
            watcher.pause()
        overtaken = rig.cpu_seconds(service.pid) + 0.05
        service.restore(service.dump())
        service.ask(f"burn {overtaken}")
        for watcher in (following, plain):
            self.assertEqual([(row["status"], row["cores"]) for row in watcher.step()],
                             [("replaced", None)])
        self.assertEqual(following.step()[0]["status"], "ok")
        self.assertEqual(plain.wait(), 0)
        self.assertIn("ends: it was restored", plain.errors())


class CpuloadItself(unittest.TestCase):
    def survive(self, *target, interval=0.1, clocks=None):
        watcher = Watcher(self, *target, interval=interval)
        watcher.row()
        image = watcher.dump()
        time.sleep(5 * interval)
        if clocks:
            set_clocks(image, clocks)
        watcher.restore(image)
        if clocks:
            with open(f"/proc/{watcher.pid}/timens_offsets") as offsets:
                self.assertAlmostEqual(time.monotonic() + int(offsets.read().split()[1]), clocks, delta=60)
        restored = watcher.row_with(status="restored")
        later = [watcher.row() for _ in range(4)]
        self.assertIsNone(restored["cores"])
        self.assertEqual(statuses(later), ["ok"])
        self.assertEqual([row["seq"] for row in watcher.seen], list(range(1, len(watcher.seen) + 1)))
        self.assertGreater(min(row["window_seconds"] for row in later), interval * 0.49)
        totals = [row["cpu_seconds"] for row in watcher.seen]
        self.assertEqual(totals, sorted(totals))

    def test_watching_the_system(self):
        self.survive()

    def test_a_clock_that_fell_leaves_no_distant_deadline(self):
        self.survive(clocks=1)

    def test_a_clock_that_jumped_brings_no_burst(self):
        self.survive(clocks=int(time.monotonic()) + 1_000_000)

    def test_watching_a_process(self):
        self.survive("-p", Service(self).pid)

    def test_watching_by_name(self):
        Service(self, "bystander")
        self.survive("--name", "^bystander$", "--follow")

    def test_its_table_marks_the_restore(self):
        watcher = Watcher(self, format="table")
        watcher.read_line()
        watcher.restore(watcher.dump())
        rig.wait_until(lambda: watcher.read_line() == "== cpuload itself was restored ==", "the mark")
        self.assertRegex(watcher.interrupt(), "discarded: .*1 restored")

    def test_together_with_its_command(self):
        watcher = Watcher(self, "-o", "/dev/stdout", "--", "sh", "-c", "read line; exit 4")
        watcher.row()
        watcher.restore(watcher.dump())
        watcher.row_with(status="restored")
        watcher.send("")
        self.assertIsNone(watcher.row_with(exit_status=4)["elapsed_seconds"])
        self.assertEqual(watcher.wait(), 4)


if __name__ == "__main__":
    rig.main()
