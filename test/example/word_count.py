"""Usage: word_count.py PROGRAM. Checks the word_count example against counts made in Python."""

import os
import random
import re
import subprocess
import sys
import tempfile
import unittest

PROGRAM = sys.argv.pop(1)

TEXTS = {
    "empty": "",
    "one newline": "\n",
    "plain": "one two\nthree  four five\n\nsix\n",
    "longest line first": "the longest line\nshort\n",
    "no newline": "word",
    "no final newline": "short\nthe longest line",
    "every kind of space": " a\tb\vc\fd\re \n",
    "CRLF": "one two\r\n\r\nthe longest line\r\nend\r\n",
    "CRLF alone": "\r\n",
    "UTF-8 within words": "naïve café\nÉcole größer\n",
    "UTF-8 as whole words": "é 日本語 and\nпривет — мир\n",
    "Russian and Chinese alone": "привет мир\n你好 世界\n",
    "control bytes": "\0 \x01\x7f\n",
    "many tiles": "".join(random.Random(1).choices(["a", "bc", "é", " ", "\t", "\n", "\r\n"], k=1_000_003)),
}


def run(*arguments, piped=None):
    return subprocess.run([PROGRAM, *arguments], input=piped, capture_output=True, encoding="utf-8")


def expected(data):
    lines, words = data.count(b"\n"), len(data.split())
    longest = max(map(len, re.split(rb"\r?\n", data)))
    return f"{lines} {words} {len(data)} {longest}\n"


class WordCount(unittest.TestCase):
    def test_counts(self):
        for name, text in TEXTS.items():
            with self.subTest(name), tempfile.NamedTemporaryFile() as file:
                file.write(text.encode())
                file.flush()
                result = run(file.name)
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertEqual(result.stdout, expected(text.encode()))

    def test_words_and_lines_continue_across_chunks(self):
        # The least budget gives chunks of one byte, and each two bytes more add one.
        least = int(run(os.devnull, "0").stderr.split()[-1])
        text = "one é twéo\r\n\r\néé\nthe longest line\r\n\rend"
        for budget in least, least + 2, least + 12:
            with self.subTest(budget), tempfile.NamedTemporaryFile() as file:
                file.write(text.encode())
                file.flush()
                self.assertEqual(run(file.name, str(budget)).stdout, expected(text.encode()))

    def test_reads_a_pipe_in_many_chunks(self):
        text = TEXTS["many tiles"]
        self.assertEqual(run("/dev/stdin", "50000", piped=text).stdout, expected(text.encode()))

    def test_fails_if_it_cannot_print(self):
        with open("/dev/full", "w") as full:
            result = subprocess.run([PROGRAM, os.devnull], stdout=full, stderr=subprocess.PIPE, encoding="utf-8")
        self.assertEqual(result.returncode, 1)
        self.assertIn("cannot write", result.stderr)

    def test_refuses_a_missing_file_and_a_directory(self):
        with tempfile.TemporaryDirectory() as directory:
            for path in os.path.join(directory, "missing"), directory:
                with self.subTest(path):
                    result = run(path)
                    self.assertGreater(result.returncode, 0)  # a crash is negative
                    self.assertEqual(result.stdout, "")
                    self.assertIn(path, result.stderr)


unittest.main()
