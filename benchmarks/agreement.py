"""Whether the intervals cover the truth, and how fast the figures and their pages are on 100,000 judgments."""

import csv
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import krippendorff
import numpy as np
from django.contrib.auth.models import User
from django.core.management import call_command

from annotate.judgments import record_judgment
from annotate.labels import ANSWERS
from annotate.models import Project, Role
from annotate.statistics.answers import Answers
from annotate.statistics.bootstrap import DRAWS, Figure
from annotate.statistics.overall import alpha, overall
from annotate.statistics.pairs import pair
from benchmarks.measuring import Result, at_least, median_seconds
from benchmarks.server import Visitor, serving

STUDIES = 2000
STUDY_ITEMS = 200
JUDGMENTS = 100_000
USUAL_MIX = (0.3, 0.35, 0.25, 0.06, 0.04)


@dataclass(frozen=True)
class Design:
    """Simulated annotators, who give an item's true answer with a chance that varies by tweet, and otherwise guess."""

    answers_per_item: int
    annotators: int
    skill: float = 0.8
    missing: float = 0
    group_size: int = 1
    mix: tuple[float, ...] = USUAL_MIX

    def study(self, items: int, rng: np.random.Generator) -> Answers:
        shape, group = (items, self.answers_per_item), np.arange(items) // self.group_size
        truth = rng.choice(len(ANSWERS), (items, 1), p=self.mix)[group]
        ease = rng.beta(4 * self.skill, 4 * (1 - self.skill), (items, 1))[group]
        codes = np.where(rng.random(shape) < ease, truth, rng.choice(len(ANSWERS), shape, p=self.mix))
        who = rng.random((items, self.annotators)).argsort(1)
        item, turn = np.nonzero(rng.random(shape) >= self.missing)
        return Answers.overlapping(item, who[item, turn], codes[item, turn], group[item])


COVERAGE_DESIGNS = {
    "two annotators": Design(2, 2),
    "three who mostly agree": Design(3, 3, skill=0.93, missing=0.1),
    "85% neutral": Design(2, 2, mix=(0.06, 0.85, 0.06, 0.02, 0.01)),
    "five who guess half the time": Design(5, 5, skill=0.5, missing=0.3),
    "copies in fours": Design(3, 3, missing=0.1, group_size=4),
}
SPEED_DESIGNS = {
    "a team of 3": Design(3, 3),
    "a team of 10, two items a tweet": Design(3, 10, group_size=2),
    "a crowd of 110": Design(20, 110),
}


def _figures(answers: Answers) -> dict[str, Figure]:
    found = overall(answers)
    return {
        "alpha": found.alpha,
        "ordinal alpha": found.alpha_ordinal,
        "raw agreement": found.raw_agreement,
        "Fleiss' kappa": found.fleiss_kappa,
        "AC1": found.gwet_ac1,
        "Cohen's kappa": pair(answers, 0, 1).kappa,
    }


def coverage() -> Iterator[Result]:
    rng = np.random.default_rng(2011)
    for name, design in COVERAGE_DESIGNS.items():
        population = _figures(design.study(1_000_000, rng))
        studies = [_figures(design.study(STUDY_ITEMS, rng)) for _ in range(STUDIES)]
        for coefficient, truth in population.items():
            if truth.value is not None:
                # A study that gets no interval counts as a miss.
                low, high = np.array([(one[coefficient].low, one[coefficient].high) for one in studies], float).T
                share = float(np.mean((low <= truth.value) & (truth.value <= high)))
                yield Result(f"coverage of {coefficient}, {name}", share, "of studies", 0.95, 0.93 <= share <= 0.97)


def against_krippendorff(name: str, design: Design) -> Iterator[Result]:
    rng = np.random.default_rng(0)
    given = design.study(JUDGMENTS // design.answers_per_item + 1, rng)
    table = np.full((design.annotators, len(given.first)), np.nan)
    table[given.annotator, given.row] = given.code

    def ours() -> Figure:
        answers = Answers.overlapping(given.item, given.annotator, given.code, given.group)
        return alpha(answers.tallies, answers.item_groups)

    theirs = 0.0
    for _ in range(DRAWS):
        # `take` keeps the rows contiguous, which is the layout that the package reads fastest.
        resampled = table.take(rng.integers(table.shape[1], size=table.shape[1]), axis=1)
        start = time.perf_counter()
        krippendorff.alpha(resampled, level_of_measurement="nominal")
        theirs += time.perf_counter() - start
    seconds = median_seconds(ours)
    yield Result(f"alpha with its interval, {name}", seconds * 1000, "ms")
    yield at_least(f"against krippendorff once a draw, {name}", theirs / seconds, "times as fast", 50)


def simulated_project(name: str, judgments: int) -> Project:
    design = SPEED_DESIGNS["a team of 10, two items a tweet"]
    given = design.study(judgments // design.answers_per_item + 1, np.random.default_rng(0))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "votes.csv")
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "text", "target", "annotator", "label"])
            writer.writerows(
                (tweet, f"Simulated tweet number {tweet}", f"Product {item % 8}", f"person {who}", ANSWERS[code])
                for tweet, item, who, code in zip(given.group + 1, given.item, given.annotator, given.code, strict=True)
            )
        call_command("ingest", name, path, stdout=StringIO())
    return Project.objects.get(name=name)


def pages(judgments: int = JUDGMENTS) -> Iterator[Result]:
    project = simulated_project("Agreement", judgments)
    user = User.objects.create(username="agreement")
    project.memberships.create(user=user, role=Role.OWNER)
    first, second = project.annotators.all()[:2]
    home = f"/p/{project.slug}/agreement/"
    with serving("--no-worker") as port:
        visitor = Visitor(port, user)
        visitor.request(f"{home}adjudicate/")

        def page(name: str, path: str = "", repeats: int = 5) -> Result:
            return Result(name, median_seconds(lambda: visitor.request(home + path), repeats) * 1000, "ms")

        yield page("Agreement page, first visit", repeats=1)
        yield page("Agreement page, again")
        record_judgment(project, project.items.earliest("pk").pk, first, ANSWERS[0])
        yield page("Agreement page, after a new answer", repeats=1)
        yield page("a pair's page", f"people/{first.pk}/{second.pk}/")
        yield page("a person's page", f"people/{first.pk}/")
        yield page("adjudication queue", "adjudicate/")
        yield page("report", "report/", repeats=3)


def run() -> Iterator[Result]:
    yield from coverage()
    for name, design in SPEED_DESIGNS.items():
        yield from against_krippendorff(name, design)
    yield from pages()
