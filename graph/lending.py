"""A model that another project borrows brings along what its own project's labels say about links."""

import numpy as np
import orjson

from annotate.storage import read_bytes, write_bytes
from classify.models import UPLOADED, Model
from graph.gathering import gather_evidence, labels_and_folds, link_project
from graph.relaxation.bearings import Bearings, from_plain, to_plain
from graph.relaxation.estimator import Relaxation
from graph.relaxation.evidence import UNLABELLED
from graph.relaxation.relations import METHODS
from jobs.progress import Progress


def _path(model: Model) -> str:
    return f"{model.folder}/bearings.json"


def borrowed_bearings(model: Model, method: str) -> Bearings:
    is_lent = model.borrowed_from and UPLOADED not in model.card  # A model's file holds none.
    return from_plain(orjson.loads(read_bytes(_path(model)))[method]) if is_lent else {}


def save_bearings(model: Model, by_method: dict[str, Bearings]) -> None:
    write_bytes(_path(model), orjson.dumps({method: to_plain(by_method.get(method, {})) for method in METHODS}))


def lend_bearings(lender: Model, copy: Model, progress: Progress) -> None:
    if lender.borrowed_from:
        save_bearings(copy, {method: borrowed_bearings(lender, method) for method in METHODS})
    else:
        save_bearings(copy, _learn_at_home(lender, progress))


def _learn_at_home(model: Model, progress: Progress) -> dict[str, Bearings]:
    """Only the labelled items and their neighbours are classified, however large the model's project is."""
    if not model.project.items.exists():
        return {}
    whole = link_project(model.project, progress)
    labelled = labels_and_folds(model, whole)[0] != UNLABELLED
    heard = whole.graph.neighbours_of(labelled)
    if not heard.any():
        return {}
    near = link_project(model.project, progress, whole.item_ids[(labelled | heard)[: whole.graph.n_items]])
    text = near.classify(model, np.arange(near.graph.n_items), progress)
    evidence = gather_evidence(model, near, text, progress)
    return {method: Relaxation(method).fit(near.graph, evidence).transferable_ for method in METHODS}
