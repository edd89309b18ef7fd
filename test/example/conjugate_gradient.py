"""Usage: conjugate_gradient.py PROGRAM. Checks how that example reads Matrix Market files."""

import subprocess
import unittest

from on_a_file import PROGRAM, run

SYMMETRIC = "%%MatrixMarket matrix coordinate real symmetric\n% a comment\n3 3 4\n1 1 4\n2 1 -1.5e0\n2 2 +3\n3 3 2\n"
GENERAL = "%%MatrixMarket MATRIX Coordinate Real General\n3 3 5\n3 3 2\n1 2 -1.5\n2 1 -1.5\n1 1 4\n2 2 3\n"


class ConjugateGradient(unittest.TestCase):
    def test_solves_a_matrix_of_its_own(self):
        result = subprocess.run([PROGRAM], capture_output=True, encoding="utf-8")
        self.assertIn("16384 unknowns, 81408 entries", result.stdout, result.stderr)

    def test_reads_both_kinds_as_they_are_saved(self):
        saved = "\ufeff" + SYMMETRIC.replace("\n", " \r\n\r\n").replace("1 1 4", "  1\t1\t4")
        for text in SYMMETRIC, GENERAL, saved, GENERAL.rstrip():
            with self.subTest(text):
                self.assertEqual(run(text).stdout, "3 unknowns, 5 entries, sum of b 11.5, solved in 3 steps\n")

    def test_names_a_bad_line(self):
        for old, new, complaint in (
            ("real", "complex", "line 1: the values are 'complex'"),
            ("3 3 4", "3 4 4", "line 3: the matrix is not square"),
            ("3 3 4", "9999999999 9999999999 4", "line 3: there are fewer entries than rows"),
            ("3 3 4", "3 3 5", "line 7: the file ends after 4 of its 5"),
            ("3 3 4", "3 3 3", "line 7: there are more than the 3"),
            ("2 1 -1.5e0", "1 2 -1.5", "line 5: a symmetric file"),
            ("-1.5e0", "-1,5", "line 5: '-1,5' is not a number"),
            ("2 2 +3", "2 0 3", "line 6: rows and columns run from 1 to 3"),
            ("2 2 +3", "2 2", "line 6: expected a row, a column and a value"),
            ("2 2 +3", "2 2 nan", "line 6: the value is not finite"),
        ):
            with self.subTest(new):
                result = run(SYMMETRIC.replace(old, new))
                self.assertEqual(result.returncode, 1)
                self.assertIn(complaint, result.stderr)

    def test_says_when_it_has_no_solution(self):
        self.assertIn("must be symmetric", run(GENERAL.replace("1 2 -1.5", "1 2 90")).stderr)


unittest.main()
