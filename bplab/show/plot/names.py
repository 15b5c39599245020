"""Names, cut to fit a figure. Widths are in letters, and Chinese is twice as wide."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate
from os.path import commonprefix
from unicodedata import east_asian_width


def width(text: str) -> int:
    return len(text) + sum(east_asian_width(letter) in "WF" for letter in text)


def head(text: str, most: int) -> str:
    return text[: sum(total <= most for total in accumulate(map(width, text)))]


def short(name: object, most: int = 20) -> str:
    """A name of at most `most` letters' width, cut in the middle."""
    text = str(name)
    if width(text) <= most:
        return text
    start = head(text, most // 2)
    return f"{start}…{head(text[::-1], most - 1 - width(start))[::-1]}"


def shortened(names: Iterable[object], most: int = 20) -> list[str]:
    """`short` for names that are seen together: each keeps what tells it from the others."""
    texts = [str(name) for name in names]
    alike = defaultdict(list)
    for text in texts:  # cut a little more, so that more than one letter must differ
        alike[short(text, most - 4)].append(text)
    labels = [from_difference(text, alike[short(text, most - 4)], most) for text in texts]
    counts = Counter(labels)
    return [
        label if counts[label] == 1 else f"{short(label, most - 4)} #{n}"
        for n, label in enumerate(labels, start=1)
    ]


def from_difference(text: str, alike: list[str], most: int) -> str:
    """The start of `text`, and then its words from where it parts from those that are `alike`."""
    if width(text) <= most or len(set(alike)) == 1:
        return short(text, most)
    shared, start = commonprefix(alike), head(text, most // 4)
    word_so_far = shared[max(map(shared.rfind, " _-.")) + 1 :]
    resume = len(shared) - len(word_so_far) if width(word_so_far) <= most // 3 else len(shared)
    label = f"{start}…{text[resume:]}" if resume > len(start) else text
    return label if width(label) <= most else f"{head(label, most - 1)}…"
