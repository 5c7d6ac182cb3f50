"""A job's progress on stderr: a bar in a terminal, and a line per stage in a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from jobs.progress import Display

BAR = "{desc} {percentage:3.0f}% |{bar:30}| {elapsed}"


@contextmanager
def progress_bar() -> Iterator[Display]:
    from tqdm import tqdm

    shown_stage = ""
    with tqdm(disable=None, leave=False, bar_format="{desc}", miniters=0) as bar:

        def display(stage: str, done: int, total: int) -> None:
            nonlocal shown_stage
            if not bar.disable:
                bar.desc, bar.total, bar.bar_format = stage, total or None, BAR if total else "{desc} {elapsed}"
                bar.n = min(done, total)
                bar.refresh() if stage != shown_stage else bar.update(0)
            elif stage != shown_stage:
                print(stage, file=sys.stderr)
            shown_stage = stage

        yield display
