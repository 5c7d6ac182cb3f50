"""Section 4.3.4: the type of named entity that each word belongs to."""

from collections.abc import Iterator, Sequence

from classify.linguistics import pipeline
from classify.linguistics.parses import Parse

# Stanford's tagger, which the paper uses, knows these three.
TYPES = {"PERSON": "PERSON", "ORG": "ORGANIZATION", "GPE": "LOCATION", "LOC": "LOCATION"}


def entity_types(parses: Sequence[Parse]) -> Iterator[list[str]]:
    """Stored parses have no entities, since the product needs none, so the recogniser reads the same tokens again."""
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(pipeline.fetch(), enable=["ner"])
    written = ([parse.text[start:end] for start, end in zip(parse.starts, parse.ends, strict=True)] for parse in parses)
    for doc in nlp.pipe(Doc(nlp.vocab, words=words) for words in written):
        yield [TYPES.get(token.ent_type_, "") for token in doc]
