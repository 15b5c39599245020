"""A student's seed follows from their number, whatever its form."""

import pytest

import bplab
import helpers
from bplab.notebooks import editions
from bplab.notebooks.files import NOTEBOOK, read, tags
from bplab.seeds import seed_from


def test_it_is_the_start_of_the_texts_sha256():
    assert seed_from("abc") == 0xBA7816BF  # the standard's own example


@pytest.mark.parametrize("empty", ["", "  ", "\u3000"])
def test_no_number_gives_42(empty):
    assert seed_from(empty) == 42


def test_different_numbers_give_different_seeds_that_a_config_takes():
    numbers = [
        "7",
        "07",
        "007",
        "0",
        "B2023x1",
        "B2023y1",
        "张三",
        "李四",
        "2023010123456789012345",
    ]
    seeds = [helpers.Config(seed=seed_from(number)).seed for number in numbers]
    assert len({42, *seeds}) == len(numbers) + 1
    assert all(0 <= seed < 2**32 for seed in seeds)  # what scikit-learn takes


@pytest.mark.parametrize("typed", [20230001, " 20230001 ", "２０２３０００１"])
def test_one_number_typed_in_other_ways_gives_one_seed(typed):
    assert seed_from(typed) == seed_from("20230001")


def test_the_settings_follow_the_number_unless_a_seed_is_typed():
    cells = read(editions.SHIPPED / NOTEBOOK).cells
    (settings,) = (cell.source for cell in cells if "parameters" in tags(cell))
    settings = settings.replace('STUDENT_NUMBER = ""', 'STUDENT_NUMBER = "abc"')

    def seed_of(source):
        variables = {"bplab": bplab}
        exec(source, variables)
        return variables["CONFIG"].seed

    assert seed_of(settings) == 0xBA7816BF
    assert seed_of(settings.replace("bplab.seed_from(STUDENT_NUMBER)", "5")) == 5
