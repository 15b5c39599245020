"""Take this computer's folders out of text: they give away the login name and its layout."""

import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

SLASH = r"[\\/]+"  # repr() doubles a backslash
# Not part of a longer path or of a sum, though it may follow a Chinese character or a typed \n.
STARTS = r"(?:(?<![A-Za-z0-9_.)\]])|(?<=\\[nt]))"
QUOTED = r"""(?<=["'])"""
ENDS = r"(?![A-Za-z0-9_-])"


def path_hider(*folders: Path, code: bool = False, mark: str = "…") -> Callable[[str], str]:
    """A function that cuts paths down to "…/name.csv", if they lie in a folder known to be ours.

    Those are `folders`, the home, the environment and the folder for temporary files. In `code`,
    one as short as /tmp counts only straight after a quote, since `x /tmp` is a division.
    """
    usual = [Path.home(), *map(Path, [sys.prefix, sys.base_prefix, tempfile.gettempdir()])]
    known = {form for path in [*folders, *usual] for form in (path.absolute(), path.resolve())}
    short = {path for path in known if len(path.parts) == 2 and not path.drive}
    long = {path for path in known - short if path.name}
    ours = f"(?:{STARTS}{_any_of(long)}|{QUOTED if code else STARTS}{_any_of(short)}){ENDS}"
    below = rf"(?:{SLASH}[\w.+-]+(?={SLASH})(?!{ours}))*"
    pattern = re.compile(ours + below, re.IGNORECASE)
    return lambda text: pattern.sub(mark, text)


def _any_of(folders: Iterable[Path]) -> str:
    longest_first = sorted(map(str, folders), key=len, reverse=True)
    spelt = (SLASH.join(map(re.escape, re.split(SLASH, folder))) for folder in longest_first)
    return f"(?:{'|'.join(spelt) or '(?!)'})"
