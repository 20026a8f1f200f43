"""The C and Java code in README.md and docs/ compiles, and runs where it can."""

import os
import re
import shlex
import subprocess
import textwrap
import unittest
from pathlib import Path

import rig

LIBRARIES = rig.BUILD_DIR / ".libs"
JAR = rig.BUILD_DIR / "cpuload.jar"
DECLARATIONS = rig.SOURCE_DIR / "tests/java/declarations"
# A program that prints for ever passes if it lasts this long.
ENDLESS_SECONDS = 3


def blocks(language):
    """Each block's code, with the page and line where it starts."""
    pages = [rig.SOURCE_DIR / "README.md", *sorted(rig.SOURCE_DIR.glob("docs/*.md"))]
    found = []
    for page in pages:
        text = page.read_text()
        for match in re.finditer(rf"^ *```{language}\n(.*?)^ *```", text, re.S | re.M):
            line = text.count("\n", 0, match.start()) + 1
            found.append((f"{page.name}:{line}", textwrap.dedent(match[1])))
    return found


class Manual(unittest.TestCase):
    def succeeds(self, argv, **settings):
        result = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                                **settings)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def runs(self, argv):
        try:
            self.succeeds(argv, timeout=ENDLESS_SECONDS)
        except subprocess.TimeoutExpired:
            pass


class C(Manual):
    def test_blocks_are_programs_that_build_and_run(self):
        compiler = shlex.split(os.environ.get("CPULOAD_CC", "cc"))
        for place, code in blocks("c") or rig.skip("the manual has no C"):
            with self.subTest(place):
                source = rig.scratch(self) / "block.c"
                source.write_text(code)
                program = source.with_suffix("")
                self.succeeds([*compiler, "-Wall", "-Wextra", "-Werror", source, "-o", program,
                               f"-I{rig.SOURCE_DIR}/include", f"-L{LIBRARIES}", "-lcpuload",
                               f"-Wl,-rpath,{LIBRARIES}"])
                if "main(void)" in code:
                    self.runs([program])


class Java(Manual):
    def test_blocks_are_classes_that_build_and_run(self):
        tools = Path(os.environ["JAVA_HOME"], "bin")
        for place, code in blocks("java") or rig.skip("the manual has no Java"):
            with self.subTest(place):
                if "class " not in code:
                    imports = "".join(re.findall(r"^import .*\n", code, re.M))
                    code = (f"{imports}class Block {{ public static void main(String[] arguments) "
                            f"throws Exception {{\n{code.replace(imports, '')}}} }}")
                name = re.search(r"\bclass (\w+)", code)[1]
                folder = rig.scratch(self)
                (folder / f"{name}.java").write_text(code)
                self.succeeds([tools / "javac", "--release", "17", "-Xlint:all", "-Werror", "-cp",
                               JAR, "-sourcepath", DECLARATIONS, "-d", folder,
                               folder / f"{name}.java"])
                if "void main" in code:
                    self.succeeds([tools / "java", "-cp", f"{JAR}:{folder}", name],
                                  timeout=60)


if __name__ == "__main__":
    if not JAR.exists():
        del Java
    rig.main(isolate=False)
