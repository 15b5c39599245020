"""Every sentence that a student reads is one whole template, and passes through here."""

import gettext
import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from bplab.errors import WorkbookError

ENGLISH = "en"
LOCALE = Path(__file__).with_name("locale")
CATALOGUE = "LC_MESSAGES/bplab.po"
# A process keeps its language in its environment, which its threads share and its workers inherit.
VARIABLE = "BPLAB_LANGUAGE"
_for_now: ContextVar[str] = ContextVar("language")


def tr(template: str, /, **values: object) -> str:
    """The template in the workbook's language, filled in as by `str.format`."""
    return translated(template).format(**values)


def trn(singular: str, plural: str, n: int, /, **values: object) -> str:
    """The same for a sentence that counts something, which it calls {n}."""
    return _catalogue(LOCALE, current()).ngettext(singular, plural, n).format(n=n, **values)


def later(template: str) -> str:
    """Marks a template that is kept in a table, to be handed to `tr` when it is shown."""
    return template


def translated(text: str) -> str:
    """For text that is no template, and whose braces are its own."""
    return text and _catalogue(LOCALE, current()).gettext(text)  # "" would give the file's header


def listed(items: Iterable[object]) -> str:
    """a, b and c."""
    *others, last = map(str, items)
    if not others:
        return last
    return tr("{others} and {last}", others=tr(", ").join(others), last=last)


def languages() -> list[str]:
    """English, and each language that has a catalogue."""
    return [ENGLISH, *sorted(path.parents[1].name for path in LOCALE.glob(f"*/{CATALOGUE}"))]


def current() -> str:
    return _for_now.get(None) or os.environ.get(VARIABLE, ENGLISH)


def language_of(notebook: Mapping[str, Any]) -> str:
    """The language in which a notebook was made, or English if there is no catalogue for that."""
    language = notebook["metadata"].get("bplab", {}).get("language")
    return language if language in languages() else ENGLISH


def speak(language: str) -> None:
    """Set the language of this whole process, as a notebook does for its kernel."""
    os.environ[VARIABLE] = _known(language)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Set it for a while, in this thread alone. Give a pool `contextvars.copy_context().run`."""
    before = _for_now.set(_known(language))
    try:
        yield
    finally:
        _for_now.reset(before)


def _known(language: str) -> str:
    if language not in languages():
        message = tr(
            "This bplab has no language {language!r}. Choose one of: {known}.",
            language=language,
            known=tr(", ").join(languages()),
        )
        raise WorkbookError(message, "no_language")
    return language


@cache
def _catalogue(folder: Path, language: str) -> gettext.NullTranslations:
    """Compiled in memory, so that no file can go stale."""
    if language == ENGLISH or language not in languages():
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile  # English does not wait for this import

    compiled = io.BytesIO()
    with (folder / language / CATALOGUE).open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
