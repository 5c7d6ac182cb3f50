"""From a project and a selection to its breakdown, or to the reason why there is none yet."""

from django.http import Http404

from annotate.models import Project
from annotate.templatetags.components import counted
from classify.in_use import model_behind_results, model_in_use, newest_run
from classify.models import Run
from classify.results import stored, typed
from classify.results.breakdown import ByTarget, OneTarget
from classify.results.classified import Classified
from classify.results.selection import Selection
from jobs import running
from jobs.models import Job

# A run of this size is read in about half a second, so a page waits for it. A larger one gets a job.
READ_AT_ONCE = 50_000


class NotReady(Exception):
    def __init__(self, job: Job | None = None) -> None:
        self.job = job


class NoMention(Exception):
    pass


def classified_run(run: Run | None) -> Classified:
    if run is None:
        raise NotReady
    project, name = run.project, stored.run_name(run)
    if classified := stored.load(project, name):
        return classified
    if run.item_count > READ_AT_ONCE:
        raise NotReady(running.start(stored.count_run, project.pk, stored.TITLE, run_id=run.pk))
    stored.count_run(None, run_id=run.pk)
    project.refresh_from_db()
    return classified_run(run)


def all_targets(project: Project, run: Run | None, selection: Selection) -> ByTarget:
    return ByTarget(project, classified_run(run), selection.counting)


def one_target(project: Project, run: Run | None, selection: Selection) -> OneTarget:
    if selection.typed:
        names, model = typed.names_in(selection.typed), model_behind_results(project, run)
        if not (classified := model and stored.load(project, typed.stored_name(model.pk, names))):
            jobs = Job.objects.unfinished().filter(
                project_id=project.pk, function=running.path_of(typed.classify_typed)
            )
            raise NotReady(next((job for job in jobs if job.arguments["names"] == names), None))
        target_id, name = typed.TYPED, names[0]
    else:
        if not (target := project.targets.filter(pk=selection.target or 0).first()):
            raise Http404
        classified, target_id, name = classified_run(run), target.pk, target.name
    if target_id not in classified.rows_of:
        raise NoMention
    return OneTarget(project, classified, selection.counting, target_id, name, selection.by)


def find_typed(project: Project, text: str) -> dict[str, str | int]:
    """The query string of a typed target's page. Starts the job that it needs, if any."""
    names, run = typed.names_in(text), newest_run(project)
    if target := typed.known_target(project, text):
        if run and run.totals.filter(target=target).exists():
            return {"target": target.pk}
        names = typed.names_in(",".join(target.names[: typed.MOST_NAMES]))
    model = model_behind_results(project, run)
    if model and not stored.load(project, typed.stored_name(model.pk, names)):
        title = f"Classifying the tweets about {names[0]}"
        running.start(typed.classify_typed, project.pk, title, model_id=model.pk, names=names)
    return {"typed": ", ".join(names)}


def staleness(project: Project, run: Run | None) -> str:
    """Why the project should be classified again, if it should."""
    if run is None:
        return ""
    reasons = []
    if (missing := project.item_count - run.item_count) > 0:
        reasons.append(f"These results leave out {counted(missing, 'item')} added since the last classification.")
    if (model := model_in_use(project)) != run.model:
        reasons.append(f"{model} is newer than these results, which come from {run.model}.")
    return " ".join(reasons)
