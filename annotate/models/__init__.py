from annotate.models import lookups  # noqa: F401 - registers them
from annotate.models.batches import Batch, BatchItem, GoldItem, Lease
from annotate.models.corpus import Item, Target, Tweet, TweetWords
from annotate.models.imports import Import, RejectedRow
from annotate.models.judgments import Decision, Judgment, Marks
from annotate.models.projects import Annotator, Guideline, Invitation, Membership, Numbering, Project, Role

__all__ = [
    "Annotator",
    "Batch",
    "BatchItem",
    "Decision",
    "GoldItem",
    "Guideline",
    "Import",
    "Invitation",
    "Item",
    "Judgment",
    "Lease",
    "Marks",
    "Membership",
    "Numbering",
    "Project",
    "RejectedRow",
    "Role",
    "Target",
    "Tweet",
    "TweetWords",
]
