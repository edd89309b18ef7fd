"""Usage: breadth_first.py PROGRAM. Checks how that example reads edge lists."""

import subprocess
import unittest

from on_a_file import PROGRAM, run

EDGES = "# Directed graph\n# FromNodeId\tToNodeId\n7\t30\n7\t9000000000\n30\t2\n9000000000\t2\n2\t7\n5\t7\n2\t2\n"


class BreadthFirst(unittest.TestCase):
    def test_searches_a_graph_of_its_own(self):
        result = subprocess.run([PROGRAM], capture_output=True, encoding="utf-8")
        self.assertIn("100000 vertices, 400000 edges", result.stdout, result.stderr)

    def test_reads_edges_as_they_are_saved(self):
        for text in EDGES, EDGES.replace("\t", "  "), "\ufeff" + EDGES.replace("\n", "\r\n\r\n"), EDGES.rstrip():
            with self.subTest(text):
                self.assertEqual(run(text).stdout, "5 vertices, 7 edges, 1 not reached\nat each distance: 1 2 1\n")

    def test_starts_where_it_is_told(self):
        self.assertEqual(run(EDGES, "5").stdout, "5 vertices, 7 edges, 0 not reached\nat each distance: 1 1 2 1\n")
        self.assertIn("no edge has the vertex 6", run(EDGES, "6").stderr)

    def test_names_a_bad_line(self):
        for text, complaint in (
            (EDGES + "1 -2\n", "line 10: '-2' is not a vertex"),
            (EDGES + "1,2\n", "line 10: expected two vertices"),
            (EDGES.replace("\n", "\r"), "line 1: lines must end in LF or CRLF"),
            ("# nothing\n", "has no edges"),
        ):
            with self.subTest(text):
                result = run(text)
                self.assertEqual(result.returncode, 1)
                self.assertIn(complaint, result.stderr)


unittest.main()
