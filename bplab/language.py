"""Every sentence that a student reads is one whole template, and passes through here."""

import gettext
from collections.abc import Iterable

catalogue = gettext.NullTranslations()


def tr(template: str, /, **values: object) -> str:
    """The template in the workbook's language, filled in as by `str.format`."""
    return catalogue.gettext(template).format(**values)


def trn(singular: str, plural: str, n: int, /, **values: object) -> str:
    """The same for a sentence that counts something, which it calls {n}."""
    return catalogue.ngettext(singular, plural, n).format(n=n, **values)


def later(template: str) -> str:
    """Marks a template that is kept in a table, to be handed to `tr` when it is shown."""
    return template


def listed(items: Iterable[object]) -> str:
    """a, b and c."""
    *others, last = map(str, items)
    if not others:
        return last
    return tr("{others} and {last}", others=tr(", ").join(others), last=last)
