"""Jiang et al., section 6.4: Tables 4 to 6."""

import numpy as np

from annotate.labels import SENTIMENTS
from classify.evaluation.comparison import compare
from classify.evaluation.folds import FOLDS
from classify.evaluation.scores import score
from classify.jiang.corpus import Corpus
from classify.jiang.tables import Cell, Table
from classify.linguistics.lexicons import Lexicon
from graph.relaxation.estimator import Relaxation
from graph.relaxation.evidence import UNLABELLED
from graph.relaxation.relations import LEARNED, PRODUCT, SAME_AUTHOR, Family, Relation
from graph.study import Study

# Each row: its relations, and the paper's coverage and accuracy.
ROWS: dict[str, tuple[list[Relation], Cell, Cell]] = {
    "Published by the same person": (list(SAME_AUTHOR), 0.416, 0.678),
    "Retweet": (Family.RETWEET.relations, 0.230, 0.660),
    "Reply or quote": (Family.REPLY.relations + Family.QUOTE.relations, 0.210, 0.670),
    "All": ([relation for relation in Relation if relation.in_paper], 0.662, 0.683),
    "Same person, any target": (Family.AUTHOR.relations, None, None),
    "Shared tag": (Family.TAG.relations, None, None),
    "All, with those two": (list(Relation), None, None),
}
PAPER_TEXT, PAPER_GRAPH = (0.660, 0.575, 0.701, 0.661), (0.683, 0.635, 0.710, 0.685)


def graph_tables(corpus: Corpus, lexicon: Lexicon, seed: int = 0) -> list[Table]:
    study, labelled = Study(corpus, lexicon), corpus.labels != UNLABELLED
    graph, truth = study.graph, corpus.labels[labelled]
    coverage = Table(
        "Table 4. Tweets having at least one related tweet (%)",
        ["Relation type", "Here", "Paper"],
        [
            [name, float(graph.linked(relations)[labelled].mean()), paper]
            for name, (relations, paper, _) in ROWS.items()
        ],
    )
    groups = graph.group[: graph.n_items][labelled]
    if not graph.links:
        return [coverage._replace(note="No tweet is related to another, so there are no Tables 5 and 6.")]
    if len(np.unique(study.authors[: graph.n_items][labelled])) < FOLDS:
        return [coverage._replace(note=f"Tables 5 and 6 split folds by author, and need at least {FOLDS} authors.")]
    evidence = study.evidence(corpus.labels, seed)
    text = evidence.text[: graph.n_items][labelled].argmax(axis=1)

    def relaxed(method: str, relations: list[Relation]) -> np.ndarray:
        relaxation = Relaxation(method, tuple(relations)).fit(graph, evidence)
        return relaxation.predict_proba(graph, evidence)[labelled].argmax(axis=1)

    def system(name: str, predicted: np.ndarray) -> list[Cell]:
        scores, gain = score(truth, predicted, groups), compare(truth, text, predicted, groups)["accuracy"]
        f1 = [scores["classes"][label]["f1"]["value"] for label in SENTIMENTS]
        return [name, scores["accuracy"]["value"], *f1, None if predicted is text else gain["p"]]

    def accuracy(method: str, relations: list[Relation]) -> Cell:
        applies = method == LEARNED or all(relation.in_paper for relation in relations)
        return float((relaxed(method, relations) == truth).mean()) if applies else None

    effectiveness = Table(
        "Table 5. Effectiveness of the context-aware approach (%)",
        ["System", "Accuracy", "F1 positive", "F1 neutral", "F1 negative", "p against text alone"],
        [
            system("Target-dependent classifier", text),
            system("+ Graph, product", relaxed(PRODUCT, list(Relation))),
            system("+ Graph, learned (the default)", relaxed(LEARNED, list(Relation))),
            ["Paper: target-dependent classifier", *PAPER_TEXT, None],
            ["Paper: + graph-based optimization", *PAPER_GRAPH, "< 0.005"],
        ],
        f"{len(truth):,} items in {FOLDS} folds split by author, each relaxed with its labels hidden.",
    )
    contributions = Table(
        "Table 6. Contribution of each relation (accuracy, %)",
        ["Relation type", "Product", "Learned", "Paper"],
        [[name, accuracy(PRODUCT, links), accuracy(LEARNED, links), paper] for name, (links, _, paper) in ROWS.items()],
    )
    return [coverage, effectiveness, contributions]
