"""Usage: extract.py OUTPUT PAGE

Writes a source file in which each block of the porting page that is fenced as c++ is the body of a function.
"""

import re
import sys
from pathlib import Path

output, page = sys.argv[1:]
blocks = re.findall(r"^```c\+\+\n(.*?)^```", Path(page).read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
if not blocks:
    sys.exit("the page has no C++ blocks")
functions = (f"inline void snippet_{number}() {{\n{block}}}\n" for number, block in enumerate(blocks))
Path(output).write_text('#include "common.hpp"\n' + "".join(functions), encoding="utf-8")
