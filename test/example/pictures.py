"""Usage: pictures.py PROGRAM. Checks what the mandelbrot or the thumbnail example draws against a model in Python."""

import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1))
PHOTOGRAPH = Path(__file__).parents[2] / "example" / "pictures" / "chelsea.png"
GREY, PALETTE, RGBA = 0, 3, 6


def paeth(left, above, corner):
    return min(left, above, corner, key=lambda guess: abs(left + above - corner - guess))


def read_rgb(path):
    """The rows of an 8-bit RGB file that is not interlaced, as lists of pixels."""
    data, at, packed = path.read_bytes(), 8, b""
    width, height = struct.unpack_from(">II", data, 16)
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    filtered, above, rows = iter(zlib.decompress(packed)), [0] * (3 * width + 3), []
    for _ in range(height):
        method, row = next(filtered), [0, 0, 0]
        for i in range(3 * width):
            left, up = row[i], above[i + 3]
            guess = paeth(left, up, above[i]) if method == 4 else (0, left, up, (left + up) // 2)[method]
            row.append((next(filtered) + guess) % 256)
        rows.append([row[i:i + 3] for i in range(3, len(row), 3)])
        above = row
    return rows


def png(kind, width, rows, palette=b""):
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, len(rows), 8, kind, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(bytes([0, *row]) for row in rows)))
    return b"\x89PNG\r\n\x1a\n" + header + (chunk(b"PLTE", palette) if palette else b"") + pixels + chunk(b"IEND", b"")


def shrunk_level(rows, factor, y, x, channel):
    def taps(block, extent):
        lines = range(block * factor, (block + 1) * factor)
        return [(min(max(i + k - 2, 0), extent - 1), w / 16) for i in lines for k, w in enumerate((1, 4, 6, 4, 1))]

    down, across = taps(y, len(rows)), taps(x, len(rows[0]))
    light = sum(u * v * (rows[i][j][channel] / 255) ** 2.2 for i, u in down for j, v in across)
    return 255 * (light / factor**2) ** (1 / 2.2)


class Pictures(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.out = self.folder / "out.png"


class Mandelbrot(Pictures):
    def test_the_set_is_black_and_its_surroundings_are_not(self):
        subprocess.run([PROGRAM, self.out, "161"], check=True)
        rows = read_rgb(self.out)
        self.assertEqual((len(rows), len(rows[0])), (120, 161))
        for y, row in enumerate(rows):
            for x, pixel in enumerate(row):
                c = complex(-2.25 + 3.2 * x / 161, 1.2 - 2.4 * y / 120)
                if abs(c + 1) < 0.2 or abs(c + 0.25) < 0.45:
                    self.assertEqual(pixel, [0, 0, 0], c)
                elif c.real > 0.55 or abs(c) > 2.1:
                    self.assertNotEqual(pixel, [0, 0, 0], c)


class Thumbnail(Pictures):
    def check(self, path, rows, factor, step=1):
        subprocess.run([PROGRAM, path, self.out, str(factor)], check=True)
        got = read_rgb(self.out)
        self.assertEqual((len(got), len(got[0])), (-(-len(rows) // factor), -(-len(rows[0]) // factor)))
        for y in {*range(0, len(got), step), len(got) - 1}:
            for x in {*range(0, len(got[0]), step), len(got[0]) - 1}:
                for channel, level in enumerate(got[y][x]):
                    self.assertAlmostEqual(level, shrunk_level(rows, factor, y, x, channel), delta=0.51)

    def test_photograph(self):
        self.check(PHOTOGRAPH, read_rgb(PHOTOGRAPH), 4, step=7)

    def test_kinds_of_file(self):
        levels = [[(37 * x + 101 * y * y) % 256 for x in range(13)] for y in range(7)]
        kinds = {
            GREY: (lambda v: [v], lambda v: [v, v, v]),
            PALETTE: (lambda v: [v], lambda v: [v, 255 - v, 9]),
            RGBA: (lambda v: [v, 7, 200, v % 2 * 255], lambda v: [v, 7, 200] if v % 2 else [0, 0, 0]),
        }
        for factor, (kind, (stored, seen)) in enumerate(kinds.items(), start=1):
            with self.subTest(kind=kind):
                palette = bytes(c for v in range(256) for c in seen(v)) if kind == PALETTE else b""
                path = self.folder / "in.png"
                path.write_bytes(png(kind, 13, [[c for v in row for c in stored(v)] for row in levels], palette))
                self.check(path, [[seen(v) for v in row] for row in levels], factor)

    def test_refusals(self):
        for arguments, words in (([__file__], "cannot read"), ([PHOTOGRAPH, self.out, "301"], "shorter side, 300")):
            result = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True)
            self.assertEqual(result.returncode, 1)
            self.assertIn(words, result.stderr)


unittest.main(defaultTest=PROGRAM.stem.capitalize())
