"""The linked tweets as GraphML, for Gephi."""

import io
import re
from typing import Any

import networkx as nx
import numpy as np

from annotate.bulk import chunks
from annotate.charts import shortened
from annotate.labels import COLOURS, SENTIMENTS
from annotate.models import Project
from graph.filters import ChangeFilter
from graph.relaxation.links import Links, distinct
from graph.relaxation.relations import Relation
from graph.stored import StoredRecord

# networkx holds the whole file in memory, and Gephi is slow beyond this.
MOST_EXPORTED_LINKS, MOST_RECEIVERS = 150_000, 20_000
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_graphml(chosen: ChangeFilter) -> bytes:
    """An edge runs from a neighbour to the tweet that hears it. Erased tweets are left out."""
    run = chosen.summary.run
    record = StoredRecord(run)
    links = _chosen_links(record, chosen)
    nodes = distinct(np.concatenate([np.empty(0, int), *(end for found in links.values() for end in found)]))
    network = nx.DiGraph()
    for chunk in chunks(nodes.tolist()):
        network.add_nodes_from(_described(run.project, record, chunk))
    # Where two tweets are tied in several ways, the last written stands: a reply, say, over a shared tag.
    for relation in sorted(links, key=lambda relation: (relation.in_paper, relation)):
        pairs = zip(links[relation].senders.tolist(), links[relation].receivers.tolist(), strict=True)
        network.add_edges_from((pair for pair in pairs if all(map(network.has_node, pair))), relation=relation.key)
    for number, component in enumerate(sorted(nx.weakly_connected_components(network), key=len, reverse=True), 1):
        nx.set_node_attributes(network, dict.fromkeys(component, number), "component")
    nx.write_graphml_xml(network, output := io.BytesIO(), prettyprint=False, named_key_ids=True)
    return output.getvalue()


def _chosen_links(record: StoredRecord, chosen: ChangeFilter) -> dict[Relation, Links]:
    """The links into the chosen target's nodes. Of too many, those into changed tweets come first."""
    graph = record.graph
    links = {relation: found for relation, found in graph.links.items() if relation.family in chosen.families}
    nodes = np.arange(len(graph))
    if "target" in chosen.wanted:
        nodes = nodes[record.target_ids[graph.target] == chosen.wanted["target"]]
    changed = np.flatnonzero(record.relaxed.argmax(axis=1) != record.text[: graph.n_items].argmax(axis=1))
    nodes = nodes[np.argsort(~np.isin(nodes, changed), kind="stable")]
    degree = sum(
        (np.bincount(found.receivers, minlength=len(graph)) for found in links.values()), np.zeros(len(graph), int)
    )
    nodes = nodes[(degree[nodes] > 0) & (degree[nodes] <= MOST_EXPORTED_LINKS // 2)][:MOST_RECEIVERS]
    kept = np.zeros(len(graph), bool)
    kept[nodes[degree[nodes].cumsum() <= MOST_EXPORTED_LINKS]] = True
    return {relation: found.where(kept[found.receivers]) for relation, found in links.items()}


def _described(project: Project, record: StoredRecord, nodes: list[int]) -> list[tuple[int, dict[str, Any]]]:
    rows = project.tweets.filter(pk__in=record.tweet_ids[record.graph.tweet[nodes]].tolist())
    tweets = {pk: fields for pk, *fields in rows.values_list("pk", "post_id", "text", "author")}
    targets = dict(project.targets.values_list("pk", "name"))
    described = []
    for node in nodes:
        if record.tweet_id(node) not in tweets or record.target_id(node) not in targets:
            continue
        written = (*tweets[record.tweet_id(node)], targets[record.target_id(node)])
        post_id, text, author, target = (NOT_IN_XML.sub("\ufffd", value) for value in written)
        is_context = node >= record.graph.n_items
        probabilities = (record.text if is_context else record.relaxed)[node]
        before, after = SENTIMENTS[record.text[node].argmax()], SENTIMENTS[probabilities.argmax()]
        attributes = {
            **{"label": shortened(text, 40), "post_id": post_id, "text": text, "author": author, "target": target},
            **{"text_label": before, "sentiment": after, "changed": before != after, "context": is_context},
            **{f"p_{label}": round(share, 4) for label, share in zip(SENTIMENTS, probabilities.tolist(), strict=True)},
            **dict(zip("rgb", bytes.fromhex(COLOURS[after][1:]), strict=True)),
        }
        described.append((node, attributes))
    return described
