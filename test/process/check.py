"""Runs the scenario program, whose path is the first argument, in different environments. The second is a plugin."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROGRAM, PLUGIN = sys.argv.pop(1), sys.argv.pop(1)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def launch(self, scenario="sum", status=0, **variables):
        """A variable given as None is removed."""
        merged = {**os.environ, "RILL_LOG": None, **variables}
        environment = {name: str(value) for name, value in merged.items() if value is not None}
        result = subprocess.run([PROGRAM, scenario], env=environment, capture_output=True, text=True, cwd=self.folder)
        self.assertEqual(result.returncode, status, result.stderr)
        if scenario == "sum" and status == 0:
            self.assertEqual(result.stdout, "6\n")
        return result

    def error(self, **variables):
        return self.launch(status=1, **variables).stderr


class Environment(Case):
    def test_no_platform_says_what_to_install(self):
        self.assertRegex(self.error(OCL_ICD_VENDORS=self.folder, OCL_ICD_FILENAMES=None), "Install .*pocl-opencl-icd")

    def test_a_home_that_cannot_be_written_is_not_taken_for_a_missing_driver(self):
        message = self.error(HOME="/proc/nowhere", XDG_CACHE_HOME=None, POCL_CACHE_DIR=None, RILL_DEVICE=None)
        self.assertIn("POCL_CACHE_DIR", message)

    def test_clamp_works_in_a_hardened_build(self):
        self.assertEqual(self.launch("clamp").stdout, "13\n")

    def test_an_unknown_device_lists_names_that_work(self):
        heading, first, *_ = self.error(RILL_DEVICE="abacus").splitlines()
        self.assertIn("no OpenCL device matches 'abacus'", heading)
        self.launch(RILL_DEVICE=first.rpartition(" (")[0].strip().upper())

    def test_an_unknown_schedule_lists_the_schedules(self):
        self.assertIn("'fast', but it takes gpu, gpu-portable or cpu", self.error(RILL_SCHEDULE="fast"))

    def test_an_unknown_log_topic_lists_the_topics(self):
        for topics in "all", "source,tme":
            self.assertIn(f"'{topics}', but it takes source, time", self.error(RILL_LOG=topics))

    def test_an_unknown_check_lists_the_choices(self):
        self.assertIn("'yes', but it takes 0 or 1", self.error(RILL_CHECK="yes"))

    def test_the_log_shows_what_was_asked_for(self):
        for topics in "", "source", "time", "time,source":
            log = self.launch(RILL_LOG=topics).stderr
            self.assertEqual("KERNEL reduce(" in log, "source" in topics, log)
            timed = re.search(r"rill: reduce: reduce, \d+ work-items, \d+ us\n", log)
            self.assertEqual(bool(timed), "time" in topics, log)

    def test_the_times_show_transfers_and_waits(self):
        log = self.launch(RILL_LOG="time").stderr
        for line in r"upload, 12 bytes", r"reduce: build", r"reduce: download, 4 bytes", r"reduce: wait":
            self.assertRegex(log, line + r", \d+ us\n")

    def test_the_trace_has_a_track_for_the_host_and_one_for_the_queue(self):
        log = self.launch(RILL_LOG="trace").stderr
        (file,) = self.folder.glob("rill-trace-*.json")
        self.assertEqual(log, f"rill: writing a trace to {file.name}\n")
        events = json.loads(file.read_text())
        tracks = {each["tid"]: each["args"]["name"].split()[0] for each in events if each["ph"] == "M"}
        spans = {(tracks[each["tid"]], each["name"]): each for each in events if each["ph"] == "X"}
        self.assertLessEqual({("host", "build"), ("host", "wait"), ("queue", "upload")}, spans.keys())
        call, kernel = spans["host", "reduce"], spans["queue", "reduce"]
        self.assertEqual(kernel["args"]["call"], "reduce")
        self.assertTrue(call["ts"] <= kernel["ts"] <= call["ts"] + call["dur"], (call, kernel))


class DiskCache(Case):
    def cached(self):
        """Runs with a cache, and gives the one file in it."""
        self.launch(RILL_CACHE_DIR=self.folder)
        (file,) = self.folder.iterdir()
        return file

    def test_a_second_run_uses_the_file(self):
        written = self.cached().stat()
        self.assertEqual(self.cached().stat().st_ino, written.st_ino)

    def test_a_damaged_file_is_replaced(self):
        file = self.cached()
        whole = file.read_bytes()
        for damaged in whole[:-100], whole[:-100] + b"#" * 100:
            file.write_bytes(damaged)
            self.assertNotEqual(self.cached().read_bytes(), damaged)

    def test_eight_processes_may_race_for_it(self):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda _: self.launch(RILL_CACHE_DIR=self.folder), range(8)))
        (file,) = self.folder.iterdir()
        self.assertEqual(file.stat().st_ino, self.cached().stat().st_ino)

    def test_a_folder_that_cannot_be_written_is_no_harm(self):
        file = self.cached()
        file.write_bytes(b"")
        self.folder.chmod(0o500)
        for folder in self.folder, file / "under a file", "/proc":  # root may write the first
            self.launch(RILL_CACHE_DIR=folder)

    def test_it_can_be_emptied(self):
        self.cached()
        self.launch("trim-disk-cache", RILL_CACHE_DIR=self.folder)
        self.assertEqual([*self.folder.iterdir()], [])

    def test_the_default_folder_follows_xdg(self):
        self.launch(RILL_CACHE_DIR=None, XDG_CACHE_HOME=self.folder)
        self.assertEqual(len(list(self.folder.glob("rill/*.bin"))), 1)

    def test_an_empty_name_turns_it_off(self):
        self.launch(RILL_CACHE_DIR="", XDG_CACHE_HOME=self.folder)
        self.assertEqual([*self.folder.glob("rill"), *self.folder.glob("*.bin")], [])


class Libraries(Case):
    def test_plugins_share_the_programs_default_context_and_may_be_closed(self):
        for name in "first.so", "second.so":
            shutil.copy(PLUGIN, self.folder / name)
        self.assertEqual(self.launch("plugins").stdout, "36\n66\n6\n")


class Resources(Case):
    def test_dropped_vectors_do_not_pile_up(self):
        result, peak_mib = map(int, self.launch("temporaries").stdout.split())
        self.assertEqual(result, 151)
        self.assertLess(peak_mib, 1024)

    def test_running_out_of_memory_throws_and_rill_stays_usable(self):
        self.assertRegex(self.launch("out-of-memory").stdout, r"^6\nrill: .*\n6\n$")

    def test_a_forked_child_is_refused_and_can_exit(self):
        result = self.launch("fork")
        self.assertEqual(result.stdout, "6\n1\n")
        self.assertIn("fork", result.stderr)


class Exit(Case):
    def test_an_error_that_no_wait_has_thrown_fails_the_program(self):
        self.assertIn("transform: an integer is divided by zero", self.launch("leave-an-error", status=1).stderr)

    def test_queued_work_is_finished(self):
        # With nothing cached, PoCL is still compiling on its own threads when main returns.
        for scenario in "leave-work", "leave-work-on-own-queue", "leave-work-of-a-thread":
            with self.subTest(scenario):
                result = self.launch(scenario, RILL_CACHE_DIR="", POCL_CACHE_DIR=self.folder / scenario)
                self.assertEqual(result.stdout, "finished\n")

    def test_a_static_destructor_may_call_rill(self):
        self.assertEqual(self.launch("static-destructor").stdout, "6\n15\n")

    def test_a_static_destructor_that_needs_a_new_kernel_gets_it_or_is_told_why_not(self):
        result = self.launch("first-call-at-exit", RILL_CACHE_DIR="", POCL_CACHE_DIR=self.folder)
        self.assertRegex(result.stdout, r"^15\n$|a kernel that has not run before")


unittest.main()
