"""`python -m bplab`, for when the `bplab` script is not on the path."""

from bplab.cli import main

raise SystemExit(main())
