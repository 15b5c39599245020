"""Turn the pictures in a notebook into PNGs of a size that fits the page."""

import base64
import io
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from PIL import Image, ImageOps
from pylopdf_fonts_zh_cn import sans_path

from bplab.language import later, tr

TEXT_WIDTH = 640  # CSS pixels: the 17 cm between the margins
TALLEST = 800
SHARPEST = 2400  # a photograph from a telephone is far larger than print needs
DRAW = "import sys, typst; typst.compile('page.typ', 'page.png', font_paths=sys.argv[1:], ppi=192)"
DRAWING_SECONDS = 20
LEFT_OUT = {
    "format": later(
        "The picture {name} is left out: it is not a PNG, JPEG, GIF, WebP, BMP or SVG."
    ),
    "remote": later(
        "The picture {name} is left out: a report fetches nothing, so save it beside the notebook."
    ),
    "outside": later("The picture {name} is left out: it lies outside the notebook's folder."),
    "missing": later("The picture {name} is left out: the file was not found."),
    "unreadable": later("The picture {name} is left out: it could not be read."),
    "slow": later("The picture {name} is left out: drawing it took too long, so save it as a PNG."),
}


class LeftOut(Exception):
    """A picture cannot be had. The argument is a key of LEFT_OUT."""

    def about(self, name: str) -> str:
        return tr(LEFT_OUT[self.args[0]], name=name)


def load(address: str, folder: Path) -> tuple[bytes, int, int]:
    """A picture as a PNG, with its size. Raises LeftOut if it cannot be had."""
    try:
        content = _content(address, folder)
    except (OSError, ValueError) as error:
        raise LeftOut("unreadable") from error
    try:
        if b"<svg" in content[:2000]:
            return _drawn(content)
        image = Image.open(io.BytesIO(content))
        image.load()
    except subprocess.TimeoutExpired as error:
        raise LeftOut("slow") from error
    except (OSError, subprocess.CalledProcessError, Image.DecompressionBombError) as error:
        raise LeftOut("format") from error
    # Matplotlib's PNGs pass as they are. Others lose their metadata, which may say who and where.
    if image.format == "PNG" and set(image.info) <= {"dpi", "Software"}:
        return content, *image.size
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    upright.thumbnail((SHARPEST, SHARPEST))
    upright.info.clear()
    upright.save(png := io.BytesIO(), "PNG")
    return png.getvalue(), *upright.size


def fitted_width(asked: str, width: int, height: int) -> int:
    """The width in CSS pixels, given what the notebook asked for: "300", "50%" or nothing."""
    number = re.fullmatch(r"(\d+(?:\.\d+)?)(px|%)?", asked)
    wanted = float(number[1]) * (TEXT_WIDTH / 100 if number[2] == "%" else 1) if number else width
    return max(1, round(min(wanted, TEXT_WIDTH, TALLEST * width / height)))


def _content(address: str, folder: Path) -> bytes:
    if address.startswith("data:"):
        kind, _, data = address.partition(",")
        return base64.b64decode(data) if kind.endswith(";base64") else unquote_to_bytes(data)
    name = unquote(address).replace("\\", "/")
    # Judged by its spelling alone: on Windows even resolving //host/share goes to the network.
    if re.match(r"\w{2,}://|//", name):
        raise LeftOut("remote")
    path = (folder / name).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise LeftOut("outside")
    if not path.is_file():
        raise LeftOut("missing")
    return path.read_bytes()


def _drawn(svg: bytes) -> tuple[bytes, int, int]:
    """Word needs pixels. Typst draws them, in an empty folder so that the SVG can link no file.

    It has a process of its own, as its search for a font with a rare character may never end.
    """
    page = '#set page(width: auto, height: auto, margin: 0pt)\n#image("drawing.svg")'
    with tempfile.TemporaryDirectory() as name:
        Path(name, "drawing.svg").write_bytes(svg)
        Path(name, "page.typ").write_text(page, encoding="utf-8")
        command = [sys.executable, "-c", DRAW, str(sans_path().parent)]
        subprocess.run(command, cwd=name, timeout=DRAWING_SECONDS, capture_output=True, check=True)
        content = Path(name, "page.png").read_bytes()
    width, height = Image.open(io.BytesIO(content)).size
    return content, max(1, width // 2), max(1, height // 2)
