"""Usage: brook_pack.py PROGRAM. Checks the brook_pack example against the results of BrookGPU's own test."""

import subprocess
import sys
import unittest

OUTPUT = subprocess.check_output([sys.argv.pop(1)], text=True)


def numbers(heading):
    return [float(word) for word in OUTPUT.split(heading + ":\n")[1].split("\n\n")[0].split()]


class BrookPack(unittest.TestCase):
    def test_summary(self):
        self.assertEqual(OUTPUT.splitlines()[-1], "holes 8 and 14, kept 44 as 22x2, sum 397.25, interleaved 112x3")

    def test_joined(self):
        joined = numbers("joined, 22x2")
        self.assertEqual(joined[:4] + joined[-4:], [0.5, 4, 0.5, 0.25, 28.5, 29.5, 35, 32.5])
        self.assertEqual(joined, [x for x in numbers("first, 16x2") + numbers("second, 17x2") if x != float("inf")])

    def test_interleaved(self):
        expected = [sign * k * i for i in range(21) for sign in (1, -1) for k in range(1, 9)]
        self.assertEqual(numbers("interleaved, 112x3"), expected)


unittest.main()
