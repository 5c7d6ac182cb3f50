"""How soon the next tweet comes, beside Potato and Label Studio where they are installed, and under load."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from django.urls import reverse

from benchmarks import annotators, key_presses, label_studio, potato
from benchmarks.measuring import Result, at_least, at_most, median_seconds
from benchmarks.peers import installed
from benchmarks.server import serving
from benchmarks.tweets import SMALL, USUAL, airline_tweets

KEY, SAVE = "key press to next tweet", "save and get the next"
OWN_ANSWERS, PEER_ANSWERS = 300, 25
# How many times as fast as a peer Towards should be.
TARGETS = {
    (KEY, SMALL, "Potato"): 10,
    (KEY, USUAL, "Potato"): 10,
    (SAVE, USUAL, "Potato"): 5,
    (SAVE, USUAL, "Label Studio"): 20,
}
# Two medians of the same work differ by this much.
NOISE = 1.05

# What was timed, on how many tweets, and its median in milliseconds.
Timing = tuple[str, int, float]


def run() -> Iterator[Result]:
    with TemporaryDirectory() as name:
        corpora = {count: airline_tweets(Path(name), count, labelled=False) for count in (SMALL, USUAL)}
        with serving() as port:
            ours = {(action, count): time for action, count, time in _towards(port, corpora)}
            yield from (Result(f"{action}, {count:,} tweets", time, "ms") for (action, count), time in ours.items())
            growth = ours[SAVE, USUAL] / ours[SAVE, SMALL]
            yield at_most(f"{SAVE}, {USUAL:,} tweets against {SMALL:,}", growth, "x", NOISE)
            yield from annotators.during_jobs(port, Path(name))
        for peer, executable, timings in installed({"Potato": _potato, "Label Studio": _label_studio}):
            for action, count, time in timings(executable, corpora):
                yield Result(f"{action}, {count:,} tweets, in {peer}", time, "ms")
                title, ratio = f"{action}, {count:,} tweets, times as fast as {peer}", time / ours[action, count]
                target = TARGETS.get((action, count, peer))
                yield at_least(title, ratio, "x", target) if target else Result(title, ratio, "x")


def _towards(port: int, corpora: dict[int, Path]) -> Iterator[Timing]:
    projects = {count: annotators.project_to_label(f"Labelling {count}", path) for count, path in corpora.items()}
    people = {count: annotators.Annotator(port, project, "alone") for count, project in projects.items()}
    # In turns, so that a busy moment of the machine slows both alike.
    for _ in range(OWN_ANSWERS):
        for person in people.values():
            person.answer()
    for count, person in people.items():
        yield SAVE, count, 1000 * median(person.seconds)
        address = f"http://127.0.0.1:{port}{reverse('label', args=[projects[count].slug])}"
        yield KEY, count, key_presses.median_milliseconds(address, person.visitor.cookies, "#text")


def _potato(executable: str, corpora: dict[int, Path]) -> Iterator[Timing]:
    for count, path in corpora.items():
        with potato.running(executable, path) as port:
            person = potato.Annotator(port)
            yield SAVE, count, 1000 * median_seconds(person.answer, PEER_ANSWERS)
            address = f"{person.address}/annotate"
            yield KEY, count, key_presses.median_milliseconds(address, person.cookies, potato.TWEET)


def _label_studio(executable: str, corpora: dict[int, Path]) -> Iterator[Timing]:
    with label_studio.running(executable) as peer:
        for count, path in corpora.items():
            peer.import_file(project := peer.create_project(), path)
            yield SAVE, count, 1000 * median_seconds(label_studio.Annotator(peer, project).answer, PEER_ANSWERS)
