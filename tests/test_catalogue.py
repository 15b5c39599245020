"""Each catalogue is whole and in step with the English. Run `python -m bplab.translation`."""

import ast
from pathlib import Path

import pytest

from bplab import language
from bplab.notebooks.files import NOTEBOOK, read
from bplab.translation import catalogue, faults, messages
from bplab.translation.notebook import translated

ROOT = Path(__file__).parent.parent
OTHERS = language.languages()[1:]


def test_there_is_a_chinese_catalogue():
    assert "zh" in OTHERS


@pytest.mark.parametrize("name", OTHERS)
def test_all_english_is_translated_with_its_fields_formulas_and_code(name):
    path = language.LOCALE / name / language.CATALOGUE
    assert catalogue.check(path, messages.extracted(ROOT), ROOT) == []


def test_all_text_can_be_translated_whole():
    found = {name: faults.in_code(source) for source, name in messages.programs(ROOT)}
    for cell in read(ROOT / NOTEBOOK).cells:
        check = faults.in_code if cell.cell_type == "code" else faults.in_prose
        found[cell.id] = check(cell.source)
    assert {place: lines for place, lines in found.items() if lines} == {}


@pytest.mark.parametrize("name", OTHERS)
def test_the_lesson_names_its_language_and_is_still_python(name):
    with language.speaking(name):
        notebook = translated(read(ROOT / NOTEBOOK))
    programs = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    assert f'language="{name}")' in programs[0]
    for source in programs:
        ast.parse(source)
