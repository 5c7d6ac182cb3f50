"""The tweets behind a coverage figure: those with a neighbour, changed or not."""

import numpy as np

from annotate.models import Item
from annotate.paging import PAGE_SIZE, Page
from classify.models import Run
from graph.relaxation.relations import Family
from graph.stored import StoredRecord


def linked_items(run: Run, families: list[Family], after: int) -> Page[Item]:
    """`after` counts the nodes that earlier pages covered."""
    record = StoredRecord(run)
    receivers = [links.receivers for relation, links in record.graph.links.items() if relation.family in families]
    nodes: list[int] = []
    while len(nodes) <= PAGE_SIZE:
        ahead = [found[place] for found in receivers if (place := found.searchsorted(np.int32(after))) < len(found)]
        if not ahead or min(ahead) >= record.graph.n_items:
            break
        nodes.append(int(min(ahead)))
        after = nodes[-1] + 1
    items = Item.objects.filter(pk__in=record.item_ids[nodes[:PAGE_SIZE]].tolist()).select_related("tweet", "target")
    return Page(list(items.order_by("pk")), "", str(nodes[-1]) if len(nodes) > PAGE_SIZE else "")
