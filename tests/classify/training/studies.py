"""Small labelled projects, and the commands run on them."""

import io
import json
from string import ascii_lowercase

from django.core.management import call_command

from annotate.files.importing import import_paths

OPINIONS = {
    "positive": ["Zorp is wonderful", "I adore Zorp", "Zorp was superb"],
    "neutral": ["Zorp has an office", "I read about Zorp", "Zorp opens on Monday"],
    "negative": ["Zorp is dreadful", "I detest Zorp", "Zorp was awful"],
}


def codeword(number):
    """A word that one tweet alone has, so that an estimator which knows it has seen that tweet."""
    return f"qv{ascii_lowercase[number // 26]}x{ascii_lowercase[number % 26]}k"


def rows(count=30, start=0, labels=tuple(OPINIONS), **fields):
    made = []
    for number in range(start, start + count):
        label = labels[number % len(labels)]
        text = f"{OPINIONS[label][number // 3 % 3]} {codeword(number)}"
        made.append({"id": f"p{number}", "text": text, "target": "Zorp", "label": label} | fields)
    return made


def ingest(project, folder, records, sample=""):
    path = folder / f"rows-{project.pk}-{project.imports.count()}.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    import_paths(project, [path], sample=sample)
    project.refresh_from_db()


def command(*arguments, stderr=None):
    call_command(*arguments, "--json", stdout=(out := io.StringIO()), stderr=stderr or io.StringIO())
    return json.loads(out.getvalue())


def knows(estimator, number):
    return any(codeword(number) in name for name in getattr(estimator, "rows_", None) or estimator.linear_.numbers)
