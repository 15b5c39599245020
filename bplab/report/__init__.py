"""The lab report: `run` executes the notebook, `render` makes the files, `store` saves them."""


class ReportError(ValueError):
    """Something the user can mend. The message says what and where."""
