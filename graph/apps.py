from typing import Any

from django.apps import AppConfig


class GraphConfig(AppConfig):
    name = "graph"

    def ready(self) -> None:
        from annotate.files.erasing import erased

        erased.connect(recount_changes)


def recount_changes(project: Any, **_: Any) -> None:
    """An erased tweet's change goes by cascade, and the stored figures must follow."""
    from graph.summarising import recount

    recount(project)
