"""What a program can find wrong with a catalogue, or with the sources that feed it."""

import ast
import re
from collections.abc import Iterator
from string import Formatter

from babel.messages import Catalog, Message

from bplab.translation import code, prose, table

VERBATIM = re.compile(rf"{prose.INLINE.pattern}|<code>.*?</code>|</?\w+>|\]\([^)]*\)|^#+ (?:\d+ )?")
# CommonMark shows the stars of **终。**后, and of 前**“引”**: keep such punctuation outside.
BOLD = re.compile(r"(?<=(.))\*\*(.+?)\*\*(?=(.))", re.DOTALL)
WRAPPED = re.compile(r"^[^\s|#<].*\n(?![-*+] |\d+\. )[\w*`$].*", re.MULTILINE)


def in_catalogue(catalogue: Catalog, english: Catalog) -> list[str]:
    """`english` holds the messages that the sources have now."""
    found = [f"no longer used: {m.id!r}" for m in catalogue if m.id and not english.get(m.id)]
    for wanted in english:
        if wanted.id:
            faults = _in_message(catalogue.get(wanted.id), wanted)
            found += [f"{wanted.locations[0][0]}: {fault}: {wanted.id!r}" for fault in faults]
    return found


def in_code(source: str) -> list[str]:
    """Templates that no catalogue can hold. A name or a look-up is taken to come from `later`."""
    return [
        f"line {template.lineno}: no literal template: {ast.unparse(template)}"
        for templates in code.calls(source)
        for template in templates
        if not code.text_of(template) and not _is_looked_up(template)
    ]


def in_prose(source: str) -> list[str]:
    wrapped = WRAPPED.findall(prose.BLOCK.sub("\n", source))
    return [f"a paragraph must be one line: {lines!r}" for lines in wrapped]


def in_table(names: list[str], classes: list[str], catalogue: Catalog) -> list[str]:
    """Classes are numbered in sorted order, so another order would change every result."""
    said = {name: str(getattr(catalogue.get(name), "string", "") or name) for name in names}
    if len(set(said.values())) < len(names):
        return [f"{table.NAME}: two names have one translation"]
    if sorted(classes) != sorted(classes, key=said.__getitem__):
        return [f"{table.NAME}: the classes sort in another order"]
    return []


def _is_looked_up(node: ast.expr) -> bool:
    if isinstance(node, ast.IfExp):
        return _is_looked_up(node.body) and _is_looked_up(node.orelse)
    return isinstance(node, ast.Name | ast.Attribute | ast.Subscript)


def _in_message(message: Message | None, wanted: Message) -> Iterator[str]:
    forms = _forms(message.string) if message else []
    if not message or not forms or not all(forms):
        yield "not translated"
    elif message.fuzzy or message.id != wanted.id:
        yield "the English has changed"
    else:
        originals = _forms(wanted.id)
        for form in forms[:-1]:  # a singular may or may not spell its number out
            yield from min((_in_text(form, text, wanted) for text in originals), key=len)
        yield from _in_text(forms[-1], originals[-1], wanted)


def _in_text(text: str, original: str, wanted: Message) -> list[str]:
    kinds, found = set(wanted.auto_comments), []
    if "template" in kinds and _fields(text) != _fields(original):
        found.append("the {fields} differ")
    if unlike := set(VERBATIM.findall(text)) ^ set(VERBATIM.findall(original)):
        found.append(f"formulas, code or marks differ in {sorted(unlike)}")
    if kinds != {"docstring"} and text.count("\n") != original.count("\n"):
        found.append("the line breaks differ")
    if "table cell" in kinds and prose.BARS.search(text):
        found.append("a bar would end the table cell")
    if text.count("**") % 2 != original.count("**") % 2 or _has_dead_bold(text):
        found.append("the ** would show; put punctuation outside them, or a space beside them")
    return found


def _has_dead_bold(text: str) -> bool:
    return any(
        (before.isalnum() and not bold[0].isalnum()) or (after.isalnum() and not bold[-1].isalnum())
        for before, bold, after in BOLD.findall(f" {prose.INLINE.sub('`', text)} ")
    )


def _fields(template: str) -> set[tuple] | None:
    try:
        return {tuple(field) for _, *field in Formatter().parse(template) if field[0] is not None}
    except ValueError:  # a lone brace
        return None


def _forms(text: object) -> list[str]:
    return list(text) if isinstance(text, tuple | list) else [str(text or "")]
