"""Runs the example that the command line names, on a file with a given text."""

import subprocess
import sys
import tempfile

PROGRAM = sys.argv.pop(1)


def run(text, *arguments):
    with tempfile.NamedTemporaryFile() as file:
        file.write(text.encode())
        file.flush()
        return subprocess.run([PROGRAM, file.name, *arguments], capture_output=True, encoding="utf-8")
