"""A labelled corpus as a graph, with no project or database: what Tables 4 to 6 and the benchmarks measure on."""

from collections.abc import Hashable, Iterable

import networkx as nx
import numpy as np

from annotate.files.groups import RETWEET, is_retweet, own_key
from annotate.mentions import MentionFinder
from annotate.readers.record import Record
from classify.evaluation.folds import grouped_folds
from classify.jiang.corpus import Corpus
from classify.jiang.estimator import PaperModel
from classify.jiang.examples import Example
from classify.linguistics.lexicons import Lexicon
from graph.relaxation.evidence import NO_FOLD, UNLABELLED, Evidence
from graph.relaxation.links import build_graph
from graph.relaxation.tweets import NOBODY, Post, read_tweets

# Tweets that open with this many of the same characters are taken for copies, since retweets are often cut short.
OPENING = 60


class Study:
    def __init__(self, corpus: Corpus, lexicon: Lexicon | None = None) -> None:
        self.corpus, self.model = corpus, PaperModel(corpus.terms, lexicon)
        tweet_ids = list(corpus.tweets)
        positions = {tweet_id: position for position, tweet_id in enumerate(tweet_ids)}
        names, targets = np.unique([example.target for example in corpus.examples], return_inverse=True)
        tweets = read_tweets(_posts(corpus.tweets.values()))
        self.graph = graph = build_graph(tweets, np.array([positions[key] for key in corpus.tweet_ids]), targets)
        author = tweets.author[graph.tweet]
        self.authors = np.where(author == NOBODY, -1 - graph.group, author)

        context = []
        for tweet, name in zip(
            graph.tweet[graph.n_items :], names[graph.target[graph.n_items :]].tolist(), strict=True
        ):
            parse = corpus.parses[tweet_ids[tweet]]
            context.append(Example(parse, name, MentionFinder([name]).find(parse.text)))
        self.features = self.model.featurise([*corpus.examples, *context])

    def evidence(self, labels: np.ndarray, seed: int) -> Evidence:
        """Five folds split by author, so that no tweet hears a human label from its own author."""
        graph, labelled = self.graph, np.flatnonzero(labels != UNLABELLED)
        labels = np.append(labels, np.full(len(graph) - graph.n_items, UNLABELLED))
        folds, text, unseen = np.full(len(graph), NO_FOLD), np.empty((len(graph), 3)), {}
        folds[labelled] = grouped_folds(self.authors[labelled], labels[labelled], seed=seed)
        for fold in np.unique(folds).tolist():
            training = labelled[~np.isin(graph.group[labelled], graph.group[labelled[folds[labelled] == fold]])]
            self.model.fit(self.features[training], labels[training], groups=self.authors[training])
            said = self.model.predict_proba(self.features)
            text[folds == fold] = said[folds == fold]
            unseen[fold] = np.flatnonzero(folds == NO_FOLD), said[folds == NO_FOLD]
        return Evidence(text, labels, folds, unseen)


def _posts(records: Iterable[Record]) -> list[Post]:
    records = list(records)
    copies: nx.utils.UnionFind[Hashable] = nx.utils.UnionFind()
    for record in records:
        opening = own_key(RETWEET.sub("", record.text or "")[:OPENING], record.id)
        copies.union(record.id, opening, record.retweet_of or record.id)
    groups: dict[Hashable, int] = {}
    return [
        Post(
            *(record.id, record.text or "", record.author, record.created_at),
            *(record.reply_to, record.retweet_of, record.quote_of),
            is_retweet(record.text or "", record.retweet_of),
            groups.setdefault(copies[record.id], len(groups)),
        )
        for record in records
    ]
