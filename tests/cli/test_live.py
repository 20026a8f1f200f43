"""Real processes and cgroups, against what the kernel says of the same windows."""

import os
import shutil
import subprocess
import sys
import unittest

import rig
from cli_rig import CPULOAD, Service, Watcher, parse_rows, rows, run, tool

HOT_THREAD = """
import threading, time
def work(name):
    with open("/proc/thread-self/comm", "w") as comm:
        comm.write(name)
    ready.wait()
    while name == "hot":
        pass
    time.sleep(1000)
ready = threading.Barrier(32)
for name in ["cold"] * 15 + ["hot"] + ["cold"] * 15:
    threading.Thread(target=work, args=[name]).start()
ready.wait()
print(flush=True)
"""


def used_seconds(rows):
    return sum(row["cores"] * row["window_seconds"] for row in rows if row["status"] == "ok")


class Figures(unittest.TestCase):
    def test_rows_add_up_to_the_schedulers_count(self):
        service = Service(self)
        for view, tolerance in [([], 0.005), (["--threads"], 0.005), (["--tree"], 0.03)]:
            with self.subTest(view):
                watcher = Watcher(self, "-p", service.pid, *view)
                watcher.row()
                before = rig.cpu_seconds(service.pid)
                service.ask("burn 0.2")
                watcher.pause()
                watcher.seen += parse_rows("\n".join(watcher.ready_lines())) + watcher.step()
                self.assertAlmostEqual(used_seconds(watcher.seen),
                                       rig.cpu_seconds(service.pid) - before, delta=tolerance)

    def test_top_finds_the_hot_thread_and_process(self):
        process = rig.Process(self, [sys.executable, "-c", HOT_THREAD])
        process.read_line()
        found = rows("-p", process.pid, "--threads", "--top", 3, "-i", 0.3, "-n", 1)
        self.assertEqual([row["name"] == "hot" for row in found], [True, False, False])
        self.assertEqual((found[0]["load"], found[0]["capacity"]), (min(found[0]["cores"], 1), 1))
        if os.environ.get("CPULOAD_ISOLATED"):
            (row,) = rows("--all", "--top", 1, "-i", 0.3, "-n", 1)
            self.assertEqual(row["id"], process.pid)

    def test_names_are_read_only_for_the_rows_shown(self):
        process = rig.Process(self, [sys.executable, "-c", HOT_THREAD])
        process.read_line()
        trace = subprocess.run(
            [tool("strace"), "-e", "trace=%file", CPULOAD, "-p", str(process.pid), "--threads",
             "--top", "3", "-i", "0.02", "-n", "1"], capture_output=True, text=True).stderr
        self.assertEqual(sum("/task/" in line and "/comm" in line for line in trace.split("\n")), 3)

    def test_metrics(self):
        service = Service(self)
        for target in (["-p", service.pid], ["-p", service.pid, "--threads"], ["--all"]):
            with self.subTest(target):
                (row,) = [row for row in rows(*target, "--metrics", "-i", 0.05, "-n", 1)
                          if row["id"] == service.pid]
                with open(f"/proc/{service.pid}/status") as file:
                    status = {name: value.split() for name, value in
                              (line.split(":", 1) for line in file)}
                self.assertAlmostEqual(row["resident_bytes"], int(status["VmRSS"][0]) * 1024,
                                       delta=1 << 20)
                self.assertEqual(row["open_descriptors"], len(os.listdir(f"/proc/{service.pid}/fd")))
                self.assertEqual(row["voluntary_switches"], int(status["voluntary_ctxt_switches"][0]))
                self.assertGreater(min(row["minor_faults"], row["read_bytes"]), 0)


class Unprivileged(unittest.TestCase):
    def test_another_users_process_has_its_figures_and_what_metrics_it_may(self):
        rig.require_root("changing to another user")
        service = Service(self)
        # The build folder may be closed to others.
        folder = rig.scratch(self)
        folder.chmod(0o755)
        program = shutil.copy(CPULOAD, folder)
        for target in (["-p", service.pid], ["-p", service.pid, "--threads"], ["--all"]):
            result = run(*target, "--metrics", "-i", 0.02, "-n", 1, "--format", "json",
                         executable=program, user=65534, group=65534, extra_groups=[])
            (row,) = [row for row in parse_rows(result.stdout) if row["id"] == service.pid]
            self.assertEqual((row["status"], row["read_bytes"]), ("ok", None))
            self.assertGreater(row["resident_bytes"], 0)


class Limits(unittest.TestCase):
    def test_a_parents_quota_is_shown_and_explained(self):
        parent = rig.Cgroup(self)
        group = rig.Cgroup(self, parent=parent)
        service = Service(self, cgroup=group)
        parent.set_quota(0.05)
        service.ask("spin")
        for target in (["-p", service.pid], ["--cgroup", group.path], ["--cgroup", group.folder()]):
            with self.subTest(target):
                before = parent.stat()["nr_throttled"]
                result = run(*target, "-i", 0.6, "--explain", "--format", "json")
                (row,) = parse_rows(result.stdout)
                self.assertEqual((row["capacity"], row["limit"], row["limit_cgroup"]),
                                 (0.05, "quota", parent.path))
                self.assertGreater(row["throttled"], 0)
                self.assertIn(f"quota of cgroup {parent.path} ", result.stderr)
                said = int(result.stderr.split("throttled in ")[1].split()[0])
                self.assertTrue(0 < said <= parent.stat()["nr_throttled"] - before)

    def test_a_cgroups_folder_may_be_relative_or_a_link(self):
        group = rig.Cgroup(self)
        link = rig.scratch(self) / "link"
        link.symlink_to(group.folder())
        for path in (".", link):
            result = run("--cgroup", path, "-i", 0.02, "-n", 1, "--format", "json", cwd=group.folder())
            self.assertEqual(parse_rows(result.stdout)[0]["id"], group.path)

    def test_explain_shows_the_mask(self):
        cpus = os.sched_getaffinity(0)
        if len(cpus) < 2:
            rig.skip("a mask needs two CPUs to choose from")
        group = rig.Cgroup(self)
        service = Service(self, cgroup=group)
        os.sched_setaffinity(service.pid, {max(cpus)})
        self.assertIn(f"is 1 core, set by its CPU affinity mask (CPU {max(cpus)}).",
                      run("-p", service.pid, "-i", 0.05, "--explain").stdout)
        group.set_cpus([max(cpus)])
        self.assertIn(f"is 1 core, set by the cpuset of cgroup {group.path}",
                      run("--cgroup", group.path, "-i", 0.05, "--explain").stdout)


class Names(unittest.TestCase):
    def setUp(self):
        self.name = f"é{os.urandom(4).hex()}"

    def test_matches_are_found_and_described(self):
        services = [Service(self, self.name + suffix, ["--port=1"]) for suffix in ("", "", "x")]
        found = rows("--name", f"^{self.name}$", "-i", 0.02, "-n", 1)
        self.assertEqual([row["id"] for row in found], sorted(s.pid for s in services[:2]))
        self.assertEqual(found[0]["owner"], subprocess.check_output(["id", "-un"], text=True).strip())
        self.assertTrue(found[0]["command_line"].endswith(" --port=1"))

    def test_a_name_longer_than_the_kernel_keeps(self):
        program = rig.scratch(self) / f"{self.name}-with-a-long-name"
        shutil.copy(tool("sh"), program)
        process = rig.Process(self, [program, "-c", "echo; read line"])
        process.read_line()
        self.assertEqual([row["id"] for row in rows("--name", f"^{program.name}$", "-i", 0.02, "-n", 1)],
                         [process.pid])

    def test_full_matches_arguments_but_not_the_caller(self):
        service = Service(self, arguments=[self.name])
        self.assertEqual(run("--name", self.name).returncode, 1)
        text = subprocess.check_output(
            ["sh", "-c", f"{CPULOAD} --name {self.name} --full -i 0.02 -n 1 --format json; :"],
            text=True)
        self.assertEqual([row["id"] for row in parse_rows(text)], [service.pid])

    def test_a_restart_under_another_pid_carries_on(self):
        watcher = Watcher(self, "--name", self.name, "--follow")
        self.assertEqual((watcher.row()["id"], watcher.row()["status"]), (None, "exited"))
        first = Service(self, self.name)
        first.ask("burn 0.1")
        watcher.row_with(id=first.pid, status="ok")
        first.kill()
        total = watcher.row_with(id=first.pid, status="exited")["cpu_seconds"]
        second = Service(self, self.name)
        watcher.row_with(id=second.pid, status="replaced")
        self.assertAlmostEqual(watcher.row_with(status="ok")["cpu_seconds"],
                               total + rig.cpu_seconds(second.pid), delta=0.01)
        self.assertEqual([row["seq"] for row in watcher.seen], list(range(1, len(watcher.seen) + 1)))


if __name__ == "__main__":
    rig.main()
