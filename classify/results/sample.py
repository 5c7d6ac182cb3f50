"""The project's random labelled sample as it stands now, placed among the classified items."""

from functools import cached_property

import numpy as np
from django.db.models import Count

from annotate.labels import CODES
from annotate.models import BatchItem, Project
from annotate.sampling import Frame, in_frame, reached_entries, sampled_labels
from classify.estimation.shares import FEWEST_LABELS
from classify.results.classified import Array, Classified

# Up to this part of a group may lie outside the sample, and only widens the intervals. More leaves it uncorrected.
MOST_UNSAMPLED = 0.05


class PlacedSample:
    """One entry for each sampled label whose item was classified, in the order of the items' rows."""

    def __init__(self, project: Project, classified: Classified) -> None:
        self._classified = classified
        self._batches = project.batches.filter(frame__isnull=False)
        batches = list(self._batches.values_list("frame", "source_id"))
        self._frames: list[Frame] = [frame for frame, _ in batches if frame]
        # A batch drawn here takes a set of copies as one. A file that was declared random has single items.
        self.draws_sets = any(source_id is None for _, source_id in batches)
        sampled = sampled_labels(project) if batches and classified.item_ids[:1].any() else []
        item_ids = np.array([one.item_id for one in sampled], np.int64)
        chances = np.array([one.chance for one in sampled])
        rows = classified.find(item_ids)
        kept = np.flatnonzero((rows >= 0) & (chances > 0))
        kept = kept[np.argsort(rows[kept])]
        self.rows: Array = rows[kept]
        self.labels: Array = np.array([CODES[one.label] for one in sampled], np.int8)[kept]
        self.chances: Array = chances[kept]
        self._of_files = [frame for frame, source_id in batches if frame and source_id]
        self._stands_for_set = self._stands_for_later_copies = np.zeros(len(kept), bool)
        if self.draws_sets:
            imported = BatchItem.objects.filter(batch__in=self._batches.exclude(source=None))
            # A later import can join two sets that were both drawn. Each label then stands for its own item.
            found = np.unique(classified.sets[self.rows], return_index=True, return_inverse=True, return_counts=True)
            _, firsts, sets, labels_in_set = found
            is_imported = np.isin(item_ids[kept], list(imported.values_list("item_id", flat=True)))
            self._stands_for_set = ~is_imported & (labels_in_set[sets] == 1)
            # No draw takes a set that has a label, so that label must speak for the copies that no file sampled.
            self._stands_for_later_copies = is_imported & (firsts[sets] == np.arange(len(kept)))

    @cached_property
    def unanswered(self) -> int:
        """How many items of open random batches wait for their first answer."""
        entries = BatchItem.objects.filter(batch__in=self._batches.filter(is_open=True))
        return entries.filter(missing__gt=0, item__answer_count=0).count()

    @cached_property
    def undecided(self) -> int:
        """How many sampled items have answers and no label. They are the hard ones, so their absence is a bias."""
        entries = BatchItem.objects.filter(batch__in=self._batches)
        return entries.filter(item__answer_count__gt=0, item__final_label="").count()

    @cached_property
    def prompted(self) -> int:
        """How many sampled items have a label only from someone who had seen a model's answer."""
        entries = BatchItem.objects.filter(batch__in=self._batches, item__blind_label="")
        return entries.exclude(item__final_label="").count()

    @cached_property
    def unusable(self) -> int:
        """How many sampled items have answers and no blind label: the undecided, and those answered after a model."""
        return reached_entries(self._batches).filter(item__answer_count__gt=0, item__blind_label="").count()

    def of_target(self, target_id: int) -> Array:
        rows = self._classified.rows_of[target_id]
        return np.arange(*np.searchsorted(self.rows, [rows.start, rows.stop]))

    def members(self, entries: Array) -> tuple[Array, Array]:
        """Every row that these labels stand for: the label's entry, and the row."""
        sets, rows = self._classified.sets, self.rows[entries]
        is_set = self._stands_for_set[entries] | self._stands_for_later_copies[entries]
        starts, stops = rows.copy(), rows + 1
        starts[is_set] = np.searchsorted(sets, sets[rows[is_set]], "left")
        stops[is_set] = np.searchsorted(sets, sets[rows[is_set]], "right")
        sizes = stops - starts
        entries = np.repeat(entries, sizes)
        rows = np.arange(sizes.sum()) + np.repeat(starts - (sizes.cumsum() - sizes), sizes)
        item_ids, is_later = self._classified.item_ids[rows], np.ones(len(rows), bool)
        for frame in self._of_files:
            is_later &= (item_ids < frame.get("first_item_id", 0)) | (item_ids > frame["last_item_id"])
        is_member = self._stands_for_set[entries] | (rows == self.rows[entries]) | is_later
        return entries[is_member], rows[is_member]

    def last_covered_item(self, target_id: int) -> int:
        """The target's items up to this id had a chance of being labelled, and later ones had none. 0 for no item."""
        entries = self.of_target(target_id)
        if not len(entries):
            return 0
        item_ids = self._classified.item_ids
        oldest, newest = int(item_ids[self.rows[entries]].min()), int(item_ids[self.rows[entries]].max())
        start = max(frame.get("first_item_id", 0) for frame in self._frames if in_frame(frame, oldest, target_id))
        if start and (item_ids[self._classified.rows_of[target_id]] < start).mean() > MOST_UNSAMPLED:
            return 0  # Only a later wave has labels.
        reaches = {frame["last_item_id"] for frame in self._frames if in_frame(frame, newest, target_id)}
        if len(reaches) == 1:
            return reaches.pop()
        wider = [frame["last_item_id"] for frame in self._frames_under_way if in_frame(frame, newest, target_id)]
        return max([min(reaches), *wider])

    @cached_property
    def _frames_under_way(self) -> list[Frame]:
        """A wider frame counts once a label falls in its new part, or once its batch has labels enough."""
        entries = reached_entries(self._batches).filter(item__answer_count__gt=0)
        answered = dict(entries.values_list("batch_id").annotate(Count("pk")).order_by())
        return [
            batch.frame
            for batch in self._batches.annotate(drawn=Count("entries"))
            if batch.frame and answered.get(batch.pk, 0) >= min(batch.drawn, FEWEST_LABELS)
        ]
