"""Exact figures, from recordings under --root."""

import unittest

import rig
from cli_recording import Recording
from cli_rig import run


def figures(row):
    return row["status"], row["cores"], row["load"]


class Machine(unittest.TestCase):
    def test_the_system_has_one_row_without_an_id(self):
        machine = Recording(self, cpus=2)
        watcher = machine.watch()
        self.assertEqual(figures(*watcher.step()), ("too_soon", None, None))
        machine.advance()
        machine.set_cpus({0: (40, 60), 1: (10, 90)})
        (row,) = watcher.step()
        self.assertEqual((row["target"], row["id"], row["capacity"]), ("system", None, 2))
        self.assertEqual(figures(row), ("ok", 0.5, 0.25))
        self.assertEqual(figures(*watcher.step()), ("too_soon", 0.5, 0.25))

    def test_a_sandbox_that_reports_zeros_has_rows_without_figures(self):
        machine = Recording(self, cpus=1)
        machine.set_cpus({0: (-1000, -8000)})
        watcher = machine.watch()
        machine.advance()
        (row,) = watcher.step()
        self.assertEqual((row["status"] == "ok", row["load"]), (False, None))

    def test_cpus_are_keyed_by_number(self):
        machine = Recording(self, cpus=2)
        machine.set_cpus({0: (0, 0), 300: (0, 0)})
        watcher = machine.watch("--per-cpu")
        machine.advance()
        machine.set_cpus({0: (10, 90), 300: (40, 60)})
        self.assertEqual([(row["target"], row["id"], row["load"]) for row in watcher.step()],
                         [("cpu", 0, 0.1), ("cpu", 300, 0.4)])

    def test_small_figures_keep_six_significant_digits(self):
        machine = Recording(self)
        machine.set_process(7, 0)
        watcher = machine.watch("-p", 7)
        for ticks, seconds in enumerate((3, 70, 3000, 700000), start=1):
            machine.advance(seconds)
            machine.set_process(7, ticks)
            (row,) = watcher.step()
            self.assertAlmostEqual(row["cores"] * seconds / 0.01, 1, delta=5e-6)
            self.assertAlmostEqual(row["load"] * seconds * 8 / 0.01, 1, delta=5e-6)


class Following(unittest.TestCase):
    def setUp(self):
        self.machine = Recording(self, cpus=1)
        self.machine.set_process(7, 90000)

    def after(self, watcher, ticks, pid=7, **options):
        self.machine.advance()
        self.machine.set_process(pid, ticks, **options)
        return watcher.step()[0]

    def test_an_absence_has_rows_and_cpu_seconds_carry_on(self):
        watcher = self.machine.watch("-p", 7, "--follow")
        rows = [self.after(watcher, 90050)]
        self.machine.advance()
        self.machine.remove_process(7)
        rows += watcher.step()
        rows += [self.after(watcher, ticks, start=7400) for ticks in (12, 62)]
        self.assertEqual([(row["id"], *figures(row), row["cpu_seconds"]) for row in rows], [
            (7, "ok", 0.5, 0.5, 900.5),
            (7, "exited", None, None, 900.5),
            (7, "replaced", None, None, 900.62),
            (7, "ok", 0.5, 0.5, 901.12)])
        self.assertEqual(watcher.errors(), "")

    def test_without_follow_the_watch_says_why_it_ends(self):
        watcher = self.machine.watch("-p", 7)
        self.assertEqual(figures(self.after(watcher, 90060, start=7400)), ("replaced", None, None))
        self.assertEqual(watcher.wait(), 0)
        self.assertRegex(watcher.errors(), r"\Acpuload: .*PID 7 \(service\) ends: .*restored.*\n\Z")

    def test_several_pids_keep_their_rows_until_the_last_has_ended(self):
        self.machine.set_process(8, 0)
        watcher = self.machine.watch("-p", "8,7", "-p", 8)
        self.machine.remove_process(8)
        self.machine.advance()
        for _ in range(2):
            self.assertEqual([(row["id"], row["status"] == "exited") for row in watcher.step()],
                             [(8, True), (7, False)])
        self.machine.remove_process(7)
        watcher.resume()
        self.assertEqual(watcher.wait(), 0)
        self.assertEqual(watcher.errors().count("exited"), 2)

    def test_a_pidfile_leads_to_the_new_pid(self):
        watcher = self.machine.watch("--pidfile", "/run/service.pid", "--follow")
        self.assertEqual([(row["id"], row["status"]) for row in watcher.step()], [(None, "exited")])
        self.machine.write("run/service.pid", "7\n")
        self.assertIsNone(self.after(watcher, 90000)["cores"])
        self.assertEqual(self.after(watcher, 90050)["cores"], 0.5)
        self.machine.write("run/service.pid", "9\n")
        self.assertEqual(self.after(watcher, 10, pid=9)["status"], "replaced")
        row = self.after(watcher, 35, pid=9)
        self.assertEqual((row["id"], row["cores"], row["cpu_seconds"]), (9, 0.25, 900.85))

    def test_threads_of_an_absent_process_have_one_row_that_says_so(self):
        watcher = self.machine.watch("-p", 7, "--threads", "--follow")
        row = self.after(watcher, 90025)
        self.assertEqual((row["target"], row["id"], row["pid"], row["cores"]), ("thread", 7, 7, 0.25))
        self.machine.remove_process(7)
        self.machine.advance()
        self.assertEqual([(row["id"], row["status"]) for row in watcher.step()], [(7, "exited")])

    def test_ctrl_c_closes_the_table_with_a_summary(self):
        watcher = self.machine.watch("-p", 7, "--follow", format="table")
        lines = []
        for seconds, ticks, start in [(1, 90080, 5000), (1, 10, 7400), (3, 70, 7400)]:
            self.machine.advance(seconds)
            self.machine.set_process(7, ticks, start=start)
            lines += watcher.step_lines()
        self.assertEqual([line for line in lines if line.startswith("==")],
                         ["== PID 7 (service) was restored, restarted or replaced =="])
        summary = watcher.interrupt()
        self.assertIn("mean 0.35 cores (35.0%), peak 0.80 cores (80.0%) over 2 good windows", summary)
        self.assertIn("1 window discarded: 1 replaced", summary)


class Lists(unittest.TestCase):
    def ranking(self, *arguments):
        machine = Recording(self)
        for pid in (2, 3, 4, 5, 6):
            machine.set_process(pid, 0)
        watcher = machine.watch("--all", *arguments)
        machine.advance()
        machine.remove_process(6)
        for pid, ticks in [(3, 20), (4, 160), (5, 20), (10, 999)]:
            machine.set_process(pid, ticks, name=f"name{pid}")
        return [(row["id"], row["name"], row["cores"], row["load"]) for row in watcher.step()]

    def test_the_busiest_come_first_and_new_rows_last(self):
        self.assertEqual(self.ranking(), [
            (4, "name4", 1.6, 0.2), (3, "name3", 0.2, 0.025), (5, "name5", 0.2, 0.025),
            (2, "service", 0, 0), (10, "name10", None, None)])

    def test_top_keeps_the_same_figures(self):
        self.assertEqual(self.ranking("--top", 2), self.ranking()[:2])


class Limits(unittest.TestCase):
    def setUp(self):
        self.machine = Recording(self)
        self.machine.set_cgroup("/pods", quota=0.5)
        self.machine.set_cgroup("/pods/a")
        self.machine.set_process(7, 0, cgroup="/pods/a")

    def run_for_a_second(self):
        self.machine.advance()
        self.machine.set_cgroup("/pods", usage=0.48, quota=0.5, periods=10, throttled=8)
        self.machine.set_cgroup("/pods/a", usage=0.48)
        self.machine.set_process(7, 48, cgroup="/pods/a")

    def test_limit_and_throttling_are_the_ancestors(self):
        for target, id in [(["-p", 7], 7), (["-p", 7, "--tree"], 7),
                           (["--cgroup", "/pods/a"], "/pods/a"),
                           (["--cgroup", "/sys/fs/cgroup/pods/a"], "/pods/a")]:
            with self.subTest(target):
                self.setUp()
                watcher = self.machine.watch(*target)
                self.run_for_a_second()
                expected = {"id": id, "cores": 0.48, "capacity": 0.5, "load": 0.96,
                            "limit": "quota", "limit_cgroup": "/pods", "cgroup": "/pods/a",
                            "throttled": 0.8}
                (row,) = watcher.step()
                self.assertEqual({name: row[name] for name in expected}, expected)

    def test_explain_names_the_cgroup_and_how_often_it_bites(self):
        for format in ("table", "json"):
            with self.subTest(format):
                self.setUp()
                watcher = self.machine.watch("-p", 7, "--follow", "--explain", format=format)
                self.run_for_a_second()
                watcher.step_lines()
                output = watcher.interrupt()
                words = output if format == "table" else watcher.errors()
                self.assertIn("is 0.5 cores, set by the CPU quota of cgroup /pods (its own", words)
                self.assertIn("throttled in 8 of 10 quota periods (80%)", words)
                self.assertIn("held back for 0.40 s", words)
                self.assertEqual("The limit" in output, format == "table")

    def test_explain_names_affinity_and_ends_by_itself(self):
        self.machine.set_process(8, 0, allowed="2-3")
        self.assertIn("is 2 cores, set by its CPU affinity mask",
                      run("--root", self.machine.root, "-p", 8, "-i", 0.02, "--explain").stdout)


if __name__ == "__main__":
    rig.main()
