"""The error that the `bplab` command and the export buttons show without a traceback."""


class WorkbookError(ValueError):
    """Something the user can mend. The message says what and where; `code` is for programs."""

    def __init__(self, message: str, code: str = "error") -> None:
        super().__init__(message)
        self.code = code
