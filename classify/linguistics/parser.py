"""Jiang et al., section 3.1: tag, stem and parse tweets, on every core when there are many."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from classify.linguistics import parses, pipeline
from classify.linguistics.parses import Parse
from classify.linguistics.spelling import COMMON, frequency, stem
from classify.linguistics.tokens import Token, tokenise

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

CHUNK = 125
# Fewer texts than this are parsed in less time than a pool takes to start.
WORTH_A_POOL = 500
# A longer text is parsed in pieces, which keeps time linear and memory bounded.
LONGEST_PIECE = 300
UNUSED = ["ner", "senter", "attribute_ruler", "lemmatizer"]
CLOSERS = {".", ",", "!", "?", ":", ";", ")", "...", "'s", "%"}
_one_at_a_time = threading.Lock()


def parse(texts: Sequence[str]) -> list[Parse]:
    [parsed] = parse_batches([texts])
    return parsed


def parse_batches(batches: Iterable[Sequence[str]]) -> Generator[list[Parse]]:
    """Yield each batch's parses, in order. The pool works on the next batch while the caller uses this one."""
    pool, seen = None, 0
    waiting: deque[list[Future[bytes]]] = deque()
    try:
        for texts in batches:
            if pool is None and (seen := seen + len(texts)) >= WORTH_A_POOL:
                pool = _start_pool()
            chunks = [texts[start : start + CHUNK] for start in range(0, len(texts), CHUNK)]
            if pool is None:
                yield [parsed for chunk in chunks for parsed in _parse_here(chunk)]
                continue
            waiting.append([pool.submit(_parse_to_bytes, chunk) for chunk in chunks])
            if len(waiting) > 1:
                yield _collect(waiting.popleft())
        while waiting:
            yield _collect(waiting.popleft())
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _start_pool() -> ProcessPoolExecutor | None:
    from joblib import cpu_count  # unlike the standard library's, it respects a container's limit

    if cpu_count() == 1:
        return None
    pipeline.fetch()
    # Forking is unsafe in a process with threads, and a worker always has them.
    return ProcessPoolExecutor(cpu_count(), multiprocessing.get_context("spawn"), _prepare_child)


def _prepare_child() -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _collect(futures: list[Future[bytes]]) -> list[Parse]:
    return [parsed for future in futures for parsed in parses.loads(future.result())]


def _parse_to_bytes(texts: Sequence[str]) -> bytes:
    return parses.dumps(_parse_here(texts))


@contextmanager
def _pytorch_hidden() -> Iterator[None]:
    """spaCy imports it where it is installed, at 2 s and 200 MB a process. Only a user's own pipeline may need it."""
    if pipeline.chosen() or "torch" in sys.modules:
        yield
        return
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules["torch"]


@cache
def _load(source: str) -> Language:
    with _pytorch_hidden():
        import spacy
        from thinc.api import NumpyOps

    try:
        nlp = spacy.load(source, exclude=UNUSED)
    except OSError as error:
        raise pipeline.PipelineError(
            f"{source} is neither an installed spaCy pipeline nor a folder with one."
        ) from error
    if nlp.lang != "en" or not {"tagger", "parser"} <= set(nlp.pipe_names):
        raise pipeline.PipelineError(f"The spaCy pipeline {source} needs to be English, with a tagger and a parser.")
    # NumPy's matrix product gives the same parses as that of spaCy's own BLIS, in two thirds of the time.
    for _, component in nlp.pipeline:
        for layer in component.model.walk() if hasattr(component, "model") else ():
            layer.ops = NumpyOps(use_blis=False)
    return nlp


def _parse_here(texts: Sequence[str]) -> list[Parse]:
    tokenised = [tokenise(text) for text in texts]
    parsed = [_unparsed(text, tokens) for text, tokens in zip(texts, tokenised, strict=True)]
    pieces = []
    for tweet, tokens in zip(parsed, tokenised, strict=True):
        inside = [index for index, token in enumerate(tokens) if not token.tag]
        pieces += [(tweet, tokens, inside[at : at + LONGEST_PIECE]) for at in range(0, len(inside), LONGEST_PIECE)]
    with _one_at_a_time:
        nlp = _load(pipeline.fetch())
        # Or spaCy keeps every word that it has ever seen, and on a busy machine BLAS's threads wait on each other.
        with nlp.memory_zone(), threadpool_limits(1, "blas"):
            docs = (_doc(nlp, tweet.text, [tokens[index] for index in inside]) for tweet, tokens, inside in pieces)
            for (tweet, _, inside), doc in zip(pieces, nlp.pipe(docs, batch_size=CHUNK), strict=True):
                _fill(tweet, inside, doc)
    return parsed


def _unparsed(text: str, tokens: list[Token]) -> Parse:
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    words, tags = [token.word for token in tokens], [token.tag for token in tokens]
    return Parse(text, starts, ends, words, words.copy(), tags, list(range(len(tokens))), [""] * len(tokens), [])


def _doc(nlp: Language, text: str, tokens: list[Token]) -> Doc:
    """Spacing follows print, not the tweet, so that how a text was spaced or tokenised does not change its parse."""
    from spacy.tokens import Doc

    opens = [True, *(_opens_sentence(text, *pair) for pair in pairwise(tokens))]
    words = [
        token.word if first and _is_ordinary(token) else token.shown for token, first in zip(tokens, opens, strict=True)
    ]
    spaces = [
        following.shown not in CLOSERS and not ("-" in (token.shown, following.shown) and token.end == following.start)
        for token, following in pairwise(tokens)
    ]
    return Doc(nlp.vocab, words=words, spaces=[*spaces, False], sent_starts=[first or None for first in opens])


def _opens_sentence(text: str, before: Token, token: Token) -> bool:
    """A capital after an end mark, a line break or an emoticon. The parser finds the other boundaries itself."""
    if not token.shown[0].isupper():
        return False
    between = text[before.end : token.start]
    return before.shown in ("!", "?") or "\n" in between or (bool(between.strip()) and token.word != "i")


def _is_ordinary(token: Token) -> bool:
    """A common word whose capital, at the start of a sentence, the tagger would take for a name's."""
    return token.word != "i" and frequency(token.word) > COMMON


def _fill(tweet: Parse, inside: list[int], doc: Doc) -> None:
    for index, token in zip(inside, doc, strict=True):
        tweet.tags[index] = tag = token.tag_
        tweet.stems[index] = stem(tweet.words[index], tag)
        tweet.heads[index] = inside[token.head.i]
        tweet.deps[index] = token.dep_
        if token.is_sent_start:
            tweet.sentence_starts.append(index)
