"""The ways in which one tweet can be another's neighbour. Light: pages import it."""

from enum import IntEnum


class Family(IntEnum):
    """Relations that share a strength, a line style and a filter. The paper has the first three."""

    AUTHOR = 0
    RETWEET = 1
    REPLY = 2
    QUOTE = 3
    TAG = 4

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def heading(self) -> str:
        return ("Same author", "Retweet", "Reply", "Quote", "Shared tag")[self]

    @property
    def relations(self) -> list[Relation]:
        return [relation for relation in Relation if relation.family == self]


class Relation(IntEnum):
    """What the neighbour is to the tweet. Each direction is a relation of its own, with its own weights."""

    AUTHOR = 0  # where a time is missing, or both are the same
    AUTHOR_OTHER_TARGET = 1
    RETWEET = 2
    REPLIED_TO = 3
    REPLY = 4
    QUOTED = 5
    QUOTE = 6
    TAG = 7
    TAG_OTHER_TARGET = 8
    AUTHOR_EARLIER = 9
    AUTHOR_LATER = 10

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def family(self) -> Family:
        return Family((0, 0, 1, 2, 2, 3, 3, 4, 4, 0, 0)[self])

    @property
    def heading(self) -> str:
        return (
            "Same author",
            "Same author, another target",
            "Retweet",
            "The tweet it replies to",
            "A reply to it",
            "The tweet it quotes",
            "A quote of it",
            "Shared tag",
            "Shared tag, another target",
            "Same author, earlier",
            "Same author, later",
        )[self]

    @property
    def crosses_targets(self) -> bool:
        return self in (Relation.AUTHOR_OTHER_TARGET, Relation.TAG_OTHER_TARGET)

    @property
    def in_paper(self) -> bool:
        """Quotes count: in 2011 a quote was a retweet with a comment."""
        return self.family != Family.TAG and not self.crosses_targets


# The paper's one relation, told apart by order: thanks follow a complaint more often than they lead to one.
SAME_AUTHOR = (Relation.AUTHOR, Relation.AUTHOR_EARLIER, Relation.AUTHOR_LATER)

LEARNED, PRODUCT = "learned", "product"
METHODS = (LEARNED, PRODUCT)
