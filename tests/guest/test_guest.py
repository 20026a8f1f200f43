"""Boots QEMU guests for what a host cannot be asked to do: cgroup v2, hotplug and migration."""

import shlex
import shutil
import subprocess
import sys
import unittest

import rig

INSIDE = rig.SOURCE_DIR / "tests/guest/inside.py"
BOOT_TO_POWER_OFF_SECONDS = 600


class Guest(unittest.TestCase):
    def setUp(self):
        found = subprocess.run([rig.SOURCE_DIR / "scripts/get-guest", "--no-download"],
                               capture_output=True, text=True)
        if found.returncode != 0:
            rig.skip(found.stderr.strip())
        for program in ("qemu-system-x86_64", "cpio"):
            if not shutil.which(program):
                rig.skip(f"{program} is not installed")
        self.criu = rig.criu()
        self.kernel = f"{found.stdout.strip()}/vmlinuz"
        self.shared, folder = rig.scratch(self), rig.scratch(self)
        self.initramfs = folder / "initramfs"
        files = shutil.copytree(f"{found.stdout.strip()}/initramfs", folder / "files")
        shutil.copy(rig.SOURCE_DIR / "tests/guest/init", files)
        subprocess.run(f"find . | cpio --quiet -o -H newc >{shlex.quote(str(self.initramfs))}",
                       shell=True, cwd=files, check=True)

    def boot(self, cpus, *jobs):
        """Each job is the argv of a Python test. None of them may skip."""
        variables = {
            "PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "CPULOAD_REQUIRE_ALL": 1,
            "CPULOAD_CRIU": self.criu, "CPULOAD_SOURCE_DIR": rig.SOURCE_DIR,
            "CPULOAD_BUILD_DIR": rig.BUILD_DIR, "PYTHONPATH": rig.SOURCE_DIR / "tests/support"}
        (self.shared / "job").write_text("\n".join([
            "set -e",
            shlex.join(["export", *(f"{name}={value}" for name, value in variables.items())]),
            *(shlex.join(map(str, [sys.executable, *job])) for job in jobs)]))
        export = "local,security_model=none,multidevs=remap"
        console = subprocess.run(
            ["qemu-system-x86_64", "-accel", "tcg,thread=multi", "-cpu", "qemu64,+rdrand",
             "-smp", str(cpus), "-m", "1G", "-nodefaults", "-nic", "none", "-display", "none",
             "-serial", "stdio", "-no-reboot", "-kernel", self.kernel, "-initrd", self.initramfs,
             "-append", "console=ttyS0 quiet panic=-1 mitigations=off no_timer_check",
             "-virtfs", f"{export},path=/,mount_tag=host,readonly=on",
             "-virtfs", f"{export},path={self.shared},mount_tag=shared"],
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            text=True, errors="replace", timeout=BOOT_TO_POWER_OFF_SECONDS).stdout
        print(f"\n{console}", flush=True)
        self.assertIn("job status: 0", console.splitlines()[-5:], "see the console above")

    def test_cgroup_v2_and_hotplug(self):
        self.boot(2, [rig.SOURCE_DIR / "tests/live/test_cgroups.py"],
                  [rig.SOURCE_DIR / "tests/criu/test_targets.py", "AnotherCgroup"],
                  [INSIDE, "Pressure", "Hotplug"])

    def test_migration_from_four_cpus_to_a_fresh_boot_with_two(self):
        self.boot(4, [INSIDE, "Migration.test_departure"])
        self.boot(2, [INSIDE, "Migration.test_arrival"])


if __name__ == "__main__":
    rig.main()
