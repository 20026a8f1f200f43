"""The Java API on a real JVM. The cases themselves are in ApiCases.java."""

import os
import re
import unittest

import jvm
import rig


class Api(unittest.TestCase):
    def passes(self, case, options=()):
        # Freed memory is overwritten, so that a use after free shows.
        environment = {**os.environ, "MALLOC_PERTURB_": "165"}
        self.assertEqual(jvm.output(jvm.command("ApiCases", case, options=options),
                                    env=environment), "")

    def test_threads_that_make_the_first_call_at_once_all_get_a_figure(self):
        self.passes("firstCallsAtOnce")

    def test_first_call_on_an_interrupted_thread_gives_a_figure_and_keeps_the_interrupt(self):
        self.passes("firstCallInterrupted")

    def test_static_calls_allocate_nothing_even_when_interpreted(self):
        self.passes("allocation", options=["-Xint"])

    def test_there_is_no_figure_between_the_hooks(self):
        self.passes("betweenHooks")

    def test_use_after_close_throws(self):
        self.passes("useAfterClose")

    def test_close_may_race_with_samples_and_with_itself(self):
        self.passes("raceWithClose")

    def test_bad_arguments_name_their_cause(self):
        self.passes("badArguments")

    def test_missing_targets_give_a_reason(self):
        self.passes("missingTargets")

    def test_mxbean_shows_figures_from_the_start_as_open_types(self):
        self.passes("mxBean")

    def test_enums_match_the_header(self):
        header = (rig.SOURCE_DIR / "include/cpuload.h").read_text()
        java = jvm.fields(jvm.output(jvm.command("ApiCases", "printEnums")))
        for name in ("status", "limit"):
            body = re.search(rf"enum cpuload_{name} {{(.*?)}};", header, re.S)[1]
            self.assertEqual(
                re.findall(r"CPULOAD_(?:LIMIT_)?(\w+) = (\d+)", body),
                [(word, str(code)) for code, word in enumerate(re.findall(r"\w+", java[name]))])

    def test_each_factory_measures_its_own_target(self):
        theirs, ours = rig.Cgroup(self, quota=0.25), rig.Cgroup(self, quota=0.75)
        parent = rig.Process(self, ["sh", "-c", "while :; do :; done & echo; wait"], cgroup=theirs)
        parent.read_line()
        command = jvm.command("ApiCases", "printTargets",
                              options=[f"-Dpid={parent.pid}", f"-Dcgroup={theirs.path}"])
        seen = jvm.fields(jvm.output(ours.command(command)))

        capacities = {"process": 0.25, "tree": 0.25, "cgroup": 0.25, "container": 0.75,
                      "environment": 0.75, "system": os.cpu_count()}
        self.assertEqual({name: seen[f"{name}_capacity"] for name in capacities}, capacities)
        self.assertLess(seen["process_cores"], seen["tree_cores"])


if __name__ == "__main__":
    rig.main()
