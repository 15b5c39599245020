"""A progress bar for `sweep` that appears only if the wait is long, and leaves no trace."""

from time import monotonic
from typing import Any

from IPython.display import display
from ipywidgets import IntProgress

from bplab.language import tr
from bplab.show.display import WIDGET


class ProgressBar:
    def __init__(self, total: int) -> None:
        self.total, self.done, self.next_draw = total, 0, monotonic() + 0.7
        self.bar: Any = None

    def __enter__(self) -> "ProgressBar":
        return self

    def update(self, steps: int) -> None:
        self.done += steps
        if monotonic() < self.next_draw:
            return
        if self.bar is None:
            self.bar = IntProgress(max=self.total, description=tr("Training"))
            # With no text beside the widget, stored outputs do not depend on the machine's speed.
            self.output = display(self.bar, include=[WIDGET], display_id=True)
        self.bar.value, self.next_draw = self.done, monotonic() + 0.1

    def __exit__(self, *_: object) -> None:
        if self.bar is not None:
            self.output.update({}, raw=True)
            self.bar.close()
