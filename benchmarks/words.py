"""Subjective words: the kernels paper, then the product's own word model on MPQA and OpeNER."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks import kernels
from benchmarks.measuring import Result, at_least, corpus, time_command
from benchmarks.word_features import subjectivity_trial
from classify import encoder
from classify.kernels.candidates import is_marked
from classify.kernels.corpus import read_marked
from classify.linguistics.lexicons import default_lexicon
from classify.linguistics.parser import parse
from classify.words.features import Words
from classify.words.finder import Finder, learn
from classify.words.scoring import ALL, score_words

TWO_POINTS_ABOVE = {"noun": 0.643, "verb": 0.671, "adjective": 0.714}


def run() -> Iterator[Result]:
    yield from kernels.table_5()
    yield from kernels.fast_path()
    yield from opener()
    finder, results = mpqa()
    yield from results
    yield from subjectivity_trial(finder)


def mpqa() -> tuple[Finder, list[Result]]:
    """With the paper's folds of documents. `train` would split by sentence, and see each document's topic."""
    marked, lexicon = read_marked([corpus(kernels.MPQA)]), default_lexicon()
    words = Words(parse([sentence.text for sentence in marked]), lexicon)
    spans = zip(words.texts, words.starts, words.ends, strict=True)
    truth = np.array([is_marked(start, end, marked[text].expressions) for text, start, end in spans])
    documents, folds = np.array([(sentence.document, sentence.fold) for sentence in marked])[words.texts].T
    finder, found = learn(words, lexicon, encoder.chosen(), truth, folds, 0, lambda *_: None)
    scores = score_words(truth, found, words.parts, documents)
    return finder, [_f(f"Word model, MPQA {part}s", scores[part], target) for part, target in TWO_POINTS_ABOVE.items()]


def opener() -> Iterator[Result]:
    from annotate.projects.lifecycle import get_project
    from classify.words import stored

    time_command("ingest", "OpeNER", str(corpus("opener-train.json")))
    time_command("ingest", "OpeNER", str(corpus("opener-dev.json")), "--test")
    time_command("train", "OpeNER", "--model", "words")
    model = get_project("OpeNER").word_models.get()
    yield _f(f"Word model, OpeNER's {model.card['scored_on']} development sentences", model.scores[ALL], 0.72)
    yield Result("Lexicon matching, on the same", model.card["lexicon_f1"], "F")

    finder, parses = stored.load(model), parse(list(model.project.tweets.values_list("text", flat=True)))
    finder.find(parses[:10])
    start = time.process_time()
    finder.find(parses)
    yield Result("Finding words in parsed sentences", len(parses) / (time.process_time() - start), "a CPU second")


def _f(name: str, scores: dict[str, Any], target: float) -> Result:
    f1 = scores["f1"]
    return at_least(name, f1["value"], f"F (95%: {f1['low']:.3f} to {f1['high']:.3f})", target)
