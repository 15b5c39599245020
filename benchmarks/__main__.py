"""`python -m benchmarks [PART ...]` prints each goal beside what it measures here."""

import argparse
from importlib import import_module

PARTS = ["training", "workbook", "reading", "diagnosis", "marking"]

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all by default")
parts = parser.parse_args().parts or PARTS
if unknown := set(parts) - set(PARTS):
    parser.error(f"there is no part called {unknown.pop()}")

for part in parts:
    print(f"\n### {part.capitalize()}\n\n| Work | Goal | Measured | Result |\n|---|---|---|---|")
    for work, goal, measured, met in import_module(f"benchmarks.{part}").measure():
        result = "" if met is None else "met" if met else "**missed**"
        print(f"| {work} | {goal} | {measured} | {result} |", flush=True)
