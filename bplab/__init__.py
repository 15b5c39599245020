"""The bench around the math: tables, figures, checks, the playground and the report."""
