"""Installs as users do, deletes the source and the build, and uses what is left.

`make check-install` makes the tarball and runs this. It takes minutes.
"""

import json
import os
import shutil
import subprocess
import tarfile
import unittest
from pathlib import Path

import rig

HERE = Path(__file__).resolve().parent
TARBALL = Path(os.environ["CPULOAD_TARBALL"])
# Nothing of the calling make or its compiler settings.
ENVIRONMENT = {name: os.environ[name] for name in ("PATH", "JAVA_HOME") if os.environ.get(name)}
LIBRARY_ALONE = ["--disable-cli", "--disable-java", "--enable-werror"]
# What any configure script and Makefile need, and the compiler's own tools.
BARE_MACHINE = """ar as awk basename cat cc chmod cmp cp cut diff dirname env expr find grep head
    install ld ln ls make mkdir mv nm ranlib rm rmdir sed sh sleep sort touch tr uname uniq wc
    xargs""".split()


def run(*argv, cwd=None, **variables):
    result = subprocess.run(argv, cwd=cwd, env={**ENVIRONMENT, **variables}, text=True,
                            stdin=subprocess.DEVNULL, capture_output=True)
    if result.returncode != 0:
        raise AssertionError(f"{argv} failed:\n{result.stdout[-3000:]}{result.stderr[-3000:]}")
    return result.stdout


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            rig.skip(f"{program} is not installed")


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*")
            if path.is_symlink() or not path.is_dir()}


class Install(unittest.TestCase):
    def setUp(self):
        self.folder = rig.scratch(self)
        self.source = self.folder / "source"
        self.prefix = self.folder / "prefix"

    def unpack(self):
        with tarfile.open(TARBALL) as tarball:
            tarball.extractall(self.folder)
        (self.folder / TARBALL.name.removesuffix(".tar.gz")).rename(self.source)

    def build(self, *options, **variables):
        run("./configure", f"--prefix={self.prefix}", *options, cwd=self.source, **variables)
        run("make", "-j2", cwd=self.source, **variables)

    def install(self, *options, **variables):
        self.build(*options, **variables)
        run("make", "install", cwd=self.source, **variables)
        shutil.rmtree(self.source)

    def assert_library_works(self, *compiler):
        require("pkg-config")
        program, libraries = self.folder / "user", self.prefix / "lib"
        for is_static in (False, True):
            flags = run("pkg-config", "--cflags", "--libs", *["--static"] * is_static, "cpuload",
                        PKG_CONFIG_PATH=f"{libraries}/pkgconfig").split()
            run(*compiler, HERE / "user.c", "-o", program, *["-static"] * is_static, *flags)
            self.assertEqual("libcpuload.so.0" in run("readelf", "-d", program), not is_static)
            run(program, **({} if is_static else {"LD_LIBRARY_PATH": str(libraries)}))

    def assert_everything_works(self):
        self.assert_library_works("cc")
        row = json.loads(run(self.prefix / "bin/cpuload", "-i", "0.2", "-n", "1", "--format=json"))
        self.assertEqual((row["target"], row["status"]), ("system", "ok"))
        self.assertTrue(0 <= row["load"] <= 1, row)

        jar = self.prefix / "share/java/cpuload.jar"
        if not (rig.BUILD_DIR / jar.name).exists():
            rig.skip("the rest works, but there is no JDK for the jar")
        jar = shutil.copy(jar, self.folder)
        shutil.rmtree(self.prefix)
        run(Path(ENVIRONMENT["JAVA_HOME"], "bin/java"), "-cp", jar, HERE / "User.java")

    def test_from_the_tarball_staged_through_destdir_and_uninstalled(self):
        self.unpack()
        self.build()
        stage = self.folder / "stage"
        run("make", "install", f"DESTDIR={stage}", cwd=self.source)
        self.assertFalse(self.prefix.exists())
        shutil.copytree(f"{stage}{self.prefix}", self.prefix, symlinks=True)
        self.assertEqual(len(files_in(stage)), len(files_in(self.prefix)))
        self.assertLessEqual({"share/man/man1/cpuload.1", "share/man/man3/cpuload_process.3"},
                             files_in(self.prefix))

        run("make", "uninstall", f"DESTDIR={stage}", cwd=self.source)
        self.assertEqual(files_in(stage), set())
        shutil.rmtree(self.source)
        self.assert_everything_works()

    def test_from_a_git_url(self):
        require("git", "autoreconf")
        if not (rig.SOURCE_DIR / ".git").exists():
            rig.skip("the source is not a git checkout")
        run("git", "clone", "--quiet", rig.SOURCE_DIR.as_uri(), self.source)
        run("autoreconf", "-fi", cwd=self.source)
        self.install()
        self.assert_everything_works()

    def test_library_alone_needs_only_a_c_compiler(self):
        tools = self.folder / "tools"
        tools.mkdir()
        for name in BARE_MACHINE:
            (tools / name).symlink_to(shutil.which(name))
        self.unpack()
        self.install(PATH=str(tools), JAVA_HOME="")
        self.assertFalse({"bin/cpuload", "share/java/cpuload.jar"} & files_in(self.prefix))
        self.assert_library_works("cc")
        needed = run("readelf", "-d", self.prefix / "lib/libcpuload.so")
        self.assertNotRegex(needed, r"NEEDED.*\[(?!libc\.so|ld-)")

    def library_builds_with(self, compiler):
        require(compiler)
        self.unpack()
        self.install(*LIBRARY_ALONE, f"CC={compiler}")
        self.assert_library_works(compiler)

    def test_gcc_and_a_user_in_cxx(self):
        require("g++")
        self.library_builds_with("gcc")
        self.assert_library_works("g++")

    def test_clang(self):
        self.library_builds_with("clang")

    def test_musl(self):
        self.library_builds_with("musl-gcc")

    def test_header_compiles_alone_as_c_and_cxx(self):
        require("gcc", "g++", "clang")
        for compiler in ("gcc", "clang"):
            for language, standard in (("c", "c99"), ("c", "c2x"), ("c++", "c++11"),
                                       ("c++", "c++20")):
                with self.subTest(compiler=compiler, standard=standard):
                    run(compiler, "-x", language, f"-std={standard}", "-pedantic", "-Wall",
                        "-Wextra", "-Werror", "-fsyntax-only", rig.SOURCE_DIR / "include/cpuload.h")


if __name__ == "__main__":
    rig.main(isolate=False)
