"""Take folders out of text: they give away the login name and how the computer is laid out."""

import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

SLASH = r"[\\/]+"  # repr() doubles a backslash
WORD = r"""[^\\/\s:*?"'<>|{}$]+"""
NAME = rf"{WORD}(?: {WORD}){{0,3}}"
ANY_HOME = rf"(?:[A-Z]:{SLASH}Users|/home|/Users){SLASH}(?:{NAME}(?={SLASH})|{WORD})"
# A path from elsewhere must end in a file name, so that "train /validation/ test" is left alone.
ANY_FOLDER = (
    rf"(?<![\w/\\:.…)\]])(?:[A-Z]:{SLASH}|~{SLASH}|/)(?:{NAME}{SLASH})+?"
    rf"(?={NAME}\.[a-z])(?!{WORD}{SLASH})"
)


def path_hider(*folders: Path) -> Callable[[str], str]:
    """A function that cuts paths down to "…/name.csv". It knows `folders` however they look."""
    known = [
        *folders,
        Path.home(),
        *map(Path, [sys.prefix, sys.base_prefix, tempfile.gettempdir()]),
    ]
    spellings = {str(form) for path in known for form in (path.absolute(), path.resolve())}
    roots = "|".join(
        SLASH.join(map(re.escape, re.split(SLASH, spelling)))
        for spelling in sorted(spellings, key=len, reverse=True)
        if Path(spelling).name
    )
    local = rf"(?<![A-Z0-9.])(?:{roots}|{ANY_HOME})(?![\w-])(?:{SLASH}{WORD}(?={SLASH}))*"
    here, elsewhere = (re.compile(pattern, re.IGNORECASE) for pattern in (local, ANY_FOLDER))
    return lambda text: elsewhere.sub("…/", here.sub("…", text))
