"""Usage: check.py COMPILER WORK_FOLDER CASE INCLUDE_OPTIONS

Checks that a case of cases.cpp does not compile, and that the start of the compiler's output matches each of the case's
`// says:` patterns. The case `control` precompiles the header, and checks that control.cpp does compile.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

READABLE_LINES = 15
HERE = Path(__file__).resolve().parent

compiler, folder, case, includes = sys.argv[1:]
# Both compilers look for a precompiled header beside the one that -include names.
header = Path(folder) / "precompiled.hpp"


def run(*arguments):
    command = [compiler, "-std=c++20", *includes.split(";"), *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, env={**os.environ, "LC_ALL": "C"})


def check_control():
    shutil.copyfile(HERE / "common.hpp", header)
    for arguments in (
        ["-x", "c++-header", header, "-o", f"{header}.gch"],
        ["-fsyntax-only", "-include", header, HERE / "control.cpp", HERE / "cases.cpp"],
    ):
        result = run(*arguments)
        if result.returncode != 0:
            sys.exit(result.stderr)


def check_case():
    text = re.search(rf"^#ifdef {case.upper()}\n(.*?)^#endif", (HERE / "cases.cpp").read_text(), re.M | re.S)[1]
    patterns = re.findall(r"// says: (.*)", text)
    if not patterns:
        sys.exit("the case expects nothing")
    result = run("-fsyntax-only", "-include", header, f"-D{case.upper()}", HERE / "cases.cpp")
    if result.returncode == 0:
        sys.exit("it compiled")
    start = "\n".join(result.stderr.splitlines()[:READABLE_LINES])
    if missing := [pattern for pattern in patterns if not re.search(pattern, start)]:
        sys.exit(f"{start}\n\nThese lines do not say {missing}")


if case == "control":
    check_control()
else:
    check_case()
