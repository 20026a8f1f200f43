"""Every export, constant and field is in a man page that `make install` installs."""

import re
import subprocess
import unittest

import rig

HEADER = re.sub(r"/\*.*?\*/", "", (rig.SOURCE_DIR / "include/cpuload.h").read_text(), flags=re.S)


def output(*argv, cwd=None):
    return subprocess.run(argv, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def exports():
    lines = output("nm", "-D", "--defined-only", rig.BUILD_DIR / ".libs/libcpuload.so").splitlines()
    return sorted(name.split("@")[0] for _, kind, name in map(str.split, lines) if kind != "A")


def without_spaces(text):
    return "".join(text.split())


class ManPages(unittest.TestCase):
    def setUp(self):
        self.manual = rig.scratch(self)
        output("make", "-s", "-C", rig.BUILD_DIR, "install-man3", "DESTDIR=",
               f"mandir={self.manual}")

    def rendered(self, name):
        """As plain text, with a link followed. A flaw in the markup fails."""
        result = subprocess.run(["groff", "-s", "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0",
                                 f"man3/{name}.3"], cwd=self.manual, capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def test_library_exports_what_the_header_declares(self):
        self.assertEqual(exports(), sorted(re.findall(r"\b(cpuload_\w+)\(", HEADER)))

    def test_every_export_has_a_page_with_its_name_and_prototype(self):
        for name in exports():
            with self.subTest(name):
                title, rest = self.rendered(name).split("SYNOPSIS")
                self.assertRegex(title, rf"\b{name}\b")
                prototype = re.search(rf"^.*\b{name}\([^;]*;", HEADER, re.M)[0]
                self.assertIn(without_spaces(prototype), without_spaces(rest))

    def test_every_constant_and_field_is_described(self):
        pages = "".join(self.rendered(page.stem) for page in self.manual.glob("man3/*"))
        constants = re.findall(r"\b(CPULOAD_\w+) =", HEADER)
        fields = re.findall(r"^\t\w[\w ]* \*?(\w+);", HEADER, re.M)
        self.assertTrue(constants and fields)
        self.assertEqual({*constants, *fields} - set(re.findall(r"\w+", pages)), set())


if __name__ == "__main__":
    rig.main(isolate=False)
