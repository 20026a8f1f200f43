"""What a script sees: the same fields in each format, and names that stay text."""

import csv
import io
import os
import re
import subprocess
import unittest

import rig
from cli_recording import Recording
from cli_rig import parse_rows, run, series, tool

CORE_FIELDS = ["seq", "time", "target", "id", "status", "load", "cores", "capacity", "cpu_seconds"]

# A name, then how JSON and CSV show it.
NAMES = [
    (b'a"b,c\\d', 'a"b,c\\d', 'a"b,c\\d'),
    (b"(a) R 1 (b)", "(a) R 1 (b)", "(a) R 1 (b)"),
    (b"a\nb\r\tc", "a\nb\r\tc", r"a\x0ab\x0d\x09c"),
    (b"\033[2Ja\x7f", "\033[2Ja\\x7f", r"\x1b[2Ja\x7f"),
    (b"\xc2\x9b2J\xe2\x80\xa8", r"\xc2\x9b2J\xe2\x80\xa8", r"\xc2\x9b2J\xe2\x80\xa8"),
    (b"\xff\xc0\xaf\xed\xa0\x80\xe6\x97", *[r"\xff\xc0\xaf\xed\xa0\x80\xe6\x97"] * 2),
    ("é日本😀".encode(), "é日本😀", "é日本😀"),
    (b"=1+2", "=1+2", "'=1+2"),
    (b"@x", "@x", "'@x"),
    (b"%s%n", "%s%n", "%s%n"),
]


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text), strict=True))


def check_exposition(test, text):
    result = subprocess.run([tool("promtool"), "check", "metrics"], input=text, encoding="utf-8",
                            capture_output=True)
    test.assertEqual((result.returncode, result.stdout + result.stderr), (0, ""))
    names = [line.rsplit(" ", 1)[0] for line in text.splitlines() if line.startswith("cpuload")]
    test.assertEqual(len(names), len(set(names)))


class Names(unittest.TestCase):
    def setUp(self):
        self.machine = Recording(self)
        for pid, (name, *_) in enumerate(NAMES, start=2):
            self.machine.set_process(pid, 0, name=name)

    def output(self, format, *target):
        """Decoding it is part of the test."""
        text = run("--root", self.machine.root, "-i", 0.001, "-n", 1, "--format", format,
                   *(target or ["--all"])).stdout
        self.assertNotRegex(text, "[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028]")
        return text

    def test_json(self):
        self.assertEqual([row["name"] for row in parse_rows(self.output("json"))],
                         [shown for _, shown, _ in NAMES])

    def test_csv(self):
        self.assertEqual([row["name"] for row in parse_csv(self.output("csv"))],
                         [shown for _, _, shown in NAMES])

    def test_table(self):
        for line, (_, _, shown) in zip(self.output("table").splitlines()[1:], NAMES):
            self.assertTrue(line.endswith(" " + shown.lstrip("'")), line)
        self.assertIn(r"Summary of PID 5 (\x1b[2Ja\x7f):", self.output("table", "-p", 5))

    def test_prometheus(self):
        text = self.output("prometheus")
        check_exposition(self, text)
        labels = re.findall(r'name="((?:[^"\\]|\\.)*)"', text)
        self.assertEqual([re.sub(r"\\(.)", r"\1", label) for label in labels],
                         [shown.lstrip("'") for _, _, shown in NAMES])

    def test_a_cgroups_path(self):
        path = os.fsdecode(b'/a "b"\\x2d\033\xff')
        self.machine.set_cgroup(path)
        self.assertEqual(parse_rows(self.output("json", "--cgroup", path))[0]["id"],
                         '/a "b"\\x2d\033\\xff')
        self.assertEqual(parse_csv(self.output("csv", "--cgroup", path))[0]["id"],
                         r'/a "b"\x2d\x1b\xff')
        self.output("table", "--cgroup", path, "--explain")
        check_exposition(self, self.output("prometheus", "--cgroup", path))


class Fields(unittest.TestCase):
    def test_every_target_has_the_same_fields_in_each_format(self):
        me = os.getpid()
        for target in ([], ["--per-cpu"], ["-p", f"1,{me}", "--metrics"], ["-p", me, "--tree"],
                       ["-p", f"1,{me}", "--threads", "--metrics"], ["--all", "--metrics"],
                       ["--name", "."], ["--cgroup", "/"], ["--", "sleep", 0.03]):
            with self.subTest(target):
                file = rig.scratch(self) / "rows"

                def output(format):
                    result = run("-i", 0.02, "-n", 2, "--format", format, "-o", file, *target)
                    self.assertEqual(result.returncode, 0, result.stderr)
                    return file.read_text()

                objects, records = parse_rows(output("json")), parse_csv(output("csv"))
                self.assertEqual(list(objects[0])[:len(CORE_FIELDS)], CORE_FIELDS)
                self.assertEqual({tuple(row) for row in objects + records}, {tuple(objects[0])})
                self.assertEqual(objects[0]["seq"], 1)
                self.assertNotIn(-1, [value for row in objects for value in row.values()])
                check_exposition(self, output("prometheus"))

    def test_unavailable_is_null_empty_or_absent(self):
        arguments = ["-p", 4194303, "--follow", "-i", 0.001, "-n", 1, "--format"]
        (row,), (record,) = parse_rows(run(*arguments, "json").stdout), parse_csv(
            run(*arguments, "csv").stdout)
        exposition = run(*arguments, "prometheus").stdout
        for field, metric in [("load", "load_ratio"), ("cores", "usage_cores")]:
            self.assertEqual((row[field], record[field], series(exposition, metric)), (None, "", []))
        self.assertEqual(series(exposition, "target_info", id=4194303, status="exited"), [1])

    def test_numbers_ignore_the_locale(self):
        folder = rig.scratch(self)
        (folder / "comma").write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\n'
                                      'grouping 3\nEND LC_NUMERIC\n')
        subprocess.run([tool("localedef"), "-c", "-i", folder / "comma", "-f", "UTF-8",
                        folder / "xx_XX"], capture_output=True)
        environment = {**os.environ, "LOCPATH": str(folder), "LC_ALL": "xx_XX"}
        if subprocess.check_output(["printf", "%.1f", "1"], env=environment) != b"1,0":
            rig.skip("localedef could not make a locale with a decimal comma")
        for format in ("table", "json", "csv", "prometheus"):
            result = run("--name", ".", "-i", "0.03", "--explain", "--format", format,
                         env=environment)
            self.assertRegex(result.stdout, r"\d\.\d")
            self.assertRegex(result.stdout + result.stderr, r"of the limit over \d+\.\d s")


if __name__ == "__main__":
    rig.main()
