"""Usage: fizz_buzz.py PROGRAM. Checks the fizz_buzz example against a model."""

import subprocess
import sys
import unittest

PROGRAM = sys.argv.pop(1)


def run(count):
    return subprocess.run([PROGRAM, str(count)], capture_output=True, text=True)


def line(n):
    return ("Fizz" * (n % 3 == 0) + "Buzz" * (n % 5 == 0) or str(n)) + "\n"


class FizzBuzz(unittest.TestCase):
    def test_prints_the_classic_lines(self):
        for count in 0, 1, 15, 100_000:
            with self.subTest(count=count):
                result = run(count)
                self.assertEqual(result.returncode, 0, result.stderr)
                lines = result.stdout.splitlines(keepends=True)
                self.assertEqual(len(lines), count)
                for n, actual in enumerate(lines, start=1):
                    self.assertEqual(actual, line(n), f"line {n}")

    def test_refuses_a_bad_count(self):
        for count in "many", "12x", "", "-1":
            with self.subTest(count=count):
                result = run(count)
                self.assertGreater(result.returncode, 0)  # a crash is negative
                self.assertEqual(result.stdout, "")
                self.assertNotEqual(result.stderr, "")


unittest.main()
