"""For maintainers: bring the catalogues up to date with the English, and list their faults."""

import argparse
import sys
from pathlib import Path

from bplab import language
from bplab.translation import catalogue, messages


def main(arguments: list[str] | None = None, root: Path = language.LOCALE.parents[1]) -> int:
    parser = argparse.ArgumentParser("python -m bplab.translation", description=__doc__)
    parser.add_argument("language", nargs="?", help="such as zh; default: all that there are")
    parser.add_argument("parts", nargs="*", type=Path, help=".po files to merge into its catalogue")
    given = parser.parse_args(arguments)
    english, faults = messages.extracted(root), []
    for name in [given.language] if given.language else language.languages()[1:]:
        path = language.LOCALE / name / language.CATALOGUE
        catalogue.update(path, english, given.parts)
        faults += [f"{name}: {fault}" for fault in catalogue.check(path, english, root)]
    print(*faults, f"Messages: {len(english)}. Faults: {len(faults)}.", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
