"""Usage: extract.py OUTPUT PAGE...

Writes a source file in which each C++ block of the Markdown pages is the body of a function, or a whole program.
"""

import re
import sys
from pathlib import Path

BLOCK = re.compile(r"^```cpp\n(.*?)^```", re.MULTILINE | re.DOTALL)
# The first lines of a block, up to the last one that cannot stand inside a function.
PREAMBLE = re.compile(r"(?:.*^(?:RILL_ADAPT_|template )[^\n]*\n)?", re.MULTILINE | re.DOTALL)
INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)


def as_function(block, number, page, line):
    includes = "\n".join(INCLUDE.findall(block))
    block = INCLUDE.sub("", block)
    is_program = "int main()" in block
    preamble = block.replace("int main()", "inline void main()") if is_program else PREAMBLE.match(block)[0]
    body = block[len(preamble):]
    return (f'{includes}\nnamespace snippet_{number} {{\n#line {line} "{page}"\n'
            f"{preamble}inline void run(GIVEN) {{ {{ {body}}} }} }}\n")


def main():
    output, *pages = sys.argv[1:]
    functions = []
    for page in pages:
        text = Path(page).read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            functions.append(as_function(block[1], len(functions), page, text.count("\n", 0, block.start(1)) + 1))
    if not functions:
        sys.exit("the pages have no C++ blocks")
    Path(output).write_text('#include "given.hpp"\n' + "".join(functions), encoding="utf-8")


if __name__ == "__main__":
    main()
