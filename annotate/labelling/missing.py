"""How many answers each batched item still lacks, whichever way its answers came."""

from collections.abc import Sequence

from django.db import connection

from annotate.bulk import listed

# A blind batch counts only blind answers, since scores and shares can use no others. A gold item needs none,
# and nor does one whose answer is in the guidelines.
# Whoever met an item as gold is never dealt it again, so nobody waits for them once it is gold no longer.
_RECOUNT = """
    UPDATE annotate_batchitem SET missing = CASE
        WHEN EXISTS (SELECT 1 FROM annotate_golditem gold WHERE gold.item_id = annotate_batchitem.item_id) THEN 0
        WHEN EXISTS (
            SELECT 1 FROM annotate_decision made WHERE made.item_id = annotate_batchitem.item_id AND made.is_example
        ) THEN 0
        ELSE answers_wanted - (
            SELECT COUNT(DISTINCT given.annotator_id) FROM annotate_judgment given
            WHERE given.item_id = annotate_batchitem.item_id AND (
                given.purpose = 'label' AND given.is_blind OR given.is_current AND (
                    given.purpose <> 'label'
                    OR (SELECT shows_suggestions FROM annotate_batch WHERE id = annotate_batchitem.batch_id)
                )
            )
        )
    END
"""


def recount_missing(item_ids: Sequence[int]) -> None:
    """For one chunk of items, in the transaction that changed their answers."""
    with connection.cursor() as cursor:
        cursor.execute(f"{_RECOUNT} WHERE item_id IN ({listed(item_ids).sql})", item_ids)
