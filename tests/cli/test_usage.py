"""Bad usage and failed starts; the help, the manual and the completion."""

import os
import re
import subprocess
import threading
import unittest
from pathlib import Path

import rig
from cli_rig import PREFIX, assert_refused, rows, run, tool

BAD_USAGE = [
    *[(["-i", value], "-i") for value in ("0", "nan", "inf", "-1", "", "1s", "0x10", "1,5", "1e99")],
    *[(["-n", value], "-n") for value in ("-3", "0", "1.5", "", "9" * 20)],
    *[(["-p", value], "-p") for value in ("0x", "0", "-1", "1,", ",1", "", "1 2", "4294967297")],
    (["-i"], "-i needs an argument"),
    (["--bogus"], "--bogus"),
    (["-x"], "-x"),
    (["--format", "xml"], "xml"),
    (["--format", "a\n\033[2Jb"], r"a\x0a\x1b[2Jb"),
    (["sleep", "1"], "after --"),
    (["--"], "needs a command"),
    (["-p", "1", "--all"], "-p and --all"),
    (["--per-cpu", "--cgroup", "/"], "--per-cpu and --cgroup"),
    (["--pidfile", "a", "--name", "b"], "--pidfile and --name"),
    (["-p", "1", "--", "true"], "-p and a command"),
    (["-p", "1", "--threads", "--tree"], "--threads and --tree"),
    (["--cgroup", "/a", "--cgroup", "/b"], "only once"),
    (["--cgroup", "/a/../b"], "'..'"),
    (["--cgroup", "/a" * 5000], "too long"),
    (["--root", ""], "empty"),
    (["--threads"], "--threads needs"),
    (["--all", "--tree"], "--tree needs"),
    (["--follow"], "--follow needs"),
    (["--full"], "--full needs"),
    (["--top", "3"], "--top needs"),
    (["--all", "--top", "0"], "--top"),
    (["--metrics"], "--metrics"),
    (["--all", "--explain"], "--explain"),
    (["--name", "("], "regular expression"),
    (["--name", "a", "--root", "/"], "--name and --root"),
    (["--root", "/", "--", "true"], "--root"),
]


class Refusals(unittest.TestCase):
    def test_bad_usage_gets_one_line_that_names_the_cause(self):
        for arguments, cause in BAD_USAGE:
            with self.subTest(arguments):
                assert_refused(self, run(*arguments), 2, cause)

    def test_a_missing_target_is_a_failed_start_in_every_format(self):
        empty = rig.scratch(self)
        (empty / "bare/proc").mkdir(parents=True)
        (empty / "bare/proc/uptime").write_text("10.00 0.00\n")
        for arguments, cause in [
            (["-p", "4194303"], "PID 4194303"),
            (["-p", "2147483647"], "PID 2147483647"),
            (["-p", f"{os.getpid()},4194303"], "PID 4194303"),
            (["-p", "4194303", "--threads"], "PID 4194303"),
            (["-p", "4194303", "--tree"], "PID 4194303"),
            (["--name", "^no such name$"], "no such name"),
            (["--pidfile", empty / "gone.pid"], "gone.pid: No such file"),
            (["--cgroup", "/no/such/group"], "/no/such/group"),
            (["--root", empty / "gone"], "gone"),
            (["--root", empty / "gone", "-p", "1", "--follow"], "gone"),
            (["--root", empty / "bare"], "bare/proc/stat: No such file"),
        ]:
            for format in ("table", "json", "csv", "prometheus"):
                with self.subTest(arguments, format=format):
                    assert_refused(self, run("-n", 1, "--format", format, *arguments), 1, cause)

    def test_a_threads_id_is_named_as_such(self):
        done = threading.Event()
        thread = threading.Thread(target=done.wait)
        thread.start()
        self.addCleanup(done.set)
        assert_refused(self, run("-n", 1, "-p", thread.native_id), 1, "thread")


class Pidfiles(unittest.TestCase):
    def setUp(self):
        self.file = rig.scratch(self) / "service.pid"

    def test_a_pidfile_reads_as_people_save_it(self):
        for layout in ("{}", "{}\n", "{}\r\n", "\ufeff{}\r\n", "\n  {} \t\n", "{}\n/data\n5432\n"):
            with self.subTest(layout):
                self.file.write_bytes(layout.format(os.getpid()).encode())
                (row,) = rows("--pidfile", self.file, "-i", 0.001, "-n", 1)
                self.assertEqual(row["id"], os.getpid())

    def test_anything_else_gets_its_cause(self):
        for content, cause in [(b"", "empty"), (b"12x\n", "not a PID"), (b"0\n", "not a PID"),
                               (b"1 2\n", "not a PID"), (b"9" * 100000, "not a PID"),
                               ("12\r\n".encode("utf-16"), "UTF-16")]:
            with self.subTest(cause):
                self.file.write_bytes(content)
                assert_refused(self, run("--pidfile", self.file), 1, self.file, cause)
        assert_refused(self, run("--pidfile", self.file.parent), 1, "directory")


class Manual(unittest.TestCase):
    def setUp(self):
        self.options = set(re.findall(r"--[a-z-]+", run("--help").stdout))

    def complete(self, line):
        library = Path("/usr/share/bash-completion/bash_completion")
        if not library.exists():
            rig.skip("bash-completion is not installed")
        script = f"""
            . {library}; __load_completion cpuload
            COMP_LINE=$1 COMP_POINT=${{#1}}; read -ra COMP_WORDS <<<"$1"
            [[ $1 == *' ' ]] && COMP_WORDS+=('')
            COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _cpuload cpuload; printf '%s\\n' "${{COMPREPLY[@]}}"
        """
        return subprocess.run(["bash", "-c", script, "bash", line], capture_output=True, text=True,
                              env={**os.environ, "XDG_DATA_DIRS": str(PREFIX / "share")}
                              ).stdout.split()

    def test_version(self):
        self.assertRegex(run("--version").stdout, r"\Acpuload \d+\.\d+\.\d+\n\Z")

    def test_the_help_has_every_option_and_fits_a_terminal(self):
        source = (rig.SOURCE_DIR / "src/cli/options.c").read_text()
        self.assertEqual(self.options,
                         {"--" + name for name in re.findall(r'{"([a-z-]+)", \w+_argument', source)})
        self.assertLessEqual(max(map(len, run("--help").stdout.splitlines())), 80)

    def test_the_man_page_has_every_option(self):
        page = subprocess.run([tool("groff"), "-man", "-Tascii", "-ww", "-P-cbou", "-rHY=0",
                               PREFIX / "share/man/man1/cpuload.1"], capture_output=True, text=True)
        self.assertEqual(page.stderr, "")
        self.assertEqual(self.options - set(re.findall(r"--[a-z-]+", page.stdout)), set())

    def test_every_field_and_metric_is_documented(self):
        documented = set(re.findall(r"`(\w+)`", (rig.SOURCE_DIR / "docs/command.md").read_text()))
        fields = re.findall(r'{"(\w+)", FIELD_[^"}]+(?:"(\w+)")?',
                            (rig.SOURCE_DIR / "src/cli/fields.c").read_text())
        self.assertGreater(len(fields), 40)
        names = {name for name, _ in fields} | {f"cpuload_{name}" for _, name in fields if name}
        exposition = run("--format", "prometheus", "-n", 1, "-i", 0.02).stdout
        self.assertEqual((names | set(re.findall(r"# TYPE (\w+)", exposition))) - documented, set())

    def test_completion(self):
        self.assertEqual(set(self.complete("cpuload --")), self.options)
        self.assertEqual(self.complete("cpuload --format p"), ["prometheus"])
        self.assertIn(f"1,{os.getpid()}", self.complete("cpuload -p 1,"))
        self.assertIn("bash", self.complete("cpuload --name ba"))
        self.assertIn("sleep", self.complete("cpuload -i 1 -- slee"))


if __name__ == "__main__":
    rig.main()
