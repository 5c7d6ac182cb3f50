"""A model's files: an estimator for each fold, a final one, and which groups each fold's never saw."""

import io
from functools import lru_cache

import numpy as np

from annotate.storage import read_bytes, write_bytes
from classify.evaluation.folds import FOLDS
from classify.models import HeldOut, Model
from classify.training.kinds import KINDS, Estimator
from jobs.errors import UserError

# The estimator that learned from every fold is the one that answers for test items.
FINAL = HeldOut.TEST
GROUPS = "groups.npy"


def fold_count(model: Model) -> int:
    return int(model.card.get("folds", FOLDS))


def folds_of(model: Model) -> list[int]:
    return [*range(fold_count(model)), FINAL]


def kind_of(model: Model, fold: int) -> str:
    return model.kind if fold == FINAL else model.card.get("stand_in") or model.kind


def file_name(fold: int) -> str:
    return "final" if fold == FINAL else f"without-fold-{fold}"


def save_estimator(model: Model, fold: int, fitted: bytes) -> None:
    write_bytes(f"{model.folder}/{file_name(fold)}", fitted)


def load_estimator(model: Model, fold: int = FINAL) -> Estimator:
    return _load(model, model.created_at, fold)


@lru_cache(maxsize=FOLDS + 1)
def _load(model: Model, created_at: object, fold: int) -> Estimator:
    """The time is part of the key because a restored database may give an id to another model."""
    estimator: Estimator = KINDS[kind_of(model, fold)].load_class().from_bytes(read_file(model, file_name(fold)))
    return estimator


def save_groups(model: Model, groups: np.ndarray, folds: np.ndarray) -> None:
    np.save(stream := io.BytesIO(), np.column_stack([groups, folds])[folds != FINAL], allow_pickle=False)
    write_bytes(f"{model.folder}/{GROUPS}", stream.getvalue())


def folds_of_groups(model: Model) -> dict[int, int]:
    return read_groups(read_file(model, GROUPS))


def read_groups(content: bytes) -> dict[int, int]:
    return dict(np.load(io.BytesIO(content), allow_pickle=False).tolist())


def file_names(model: Model) -> list[str]:
    return [GROUPS, *map(file_name, folds_of(model))]


def copy_files(source: Model, copy: Model) -> None:
    for name in file_names(source):
        write_bytes(f"{copy.folder}/{name}", read_file(source, name))


def read_file(model: Model, name: str) -> bytes:
    try:
        return read_bytes(f"{model.folder}/{name}")
    except FileNotFoundError as error:
        raise UserError(f"{model}'s files are missing from the data folder. Train a model again.") from error
