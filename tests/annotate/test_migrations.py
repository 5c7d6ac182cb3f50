from importlib import import_module

from django.apps import apps

from annotate.judgments import withdraw_judgment
from tests.building import add_item, answer


def test_answers_that_were_withdrawn_before_the_upgrade_are_marked(project):
    item = add_item(project, "Zorp is fine", "Zorp")
    *_, replaced, withdrawn, _ = (answer(item, name, "neutral") for name in ("ana", "ana", "bo", "bo", "cy"))
    withdraw_judgment(project, item.pk, withdrawn.annotator)
    project.judgments.update(is_withdrawn=False)
    import_module("annotate.migrations.0003_withdrawn_answers").mark_withdrawn(apps, None)
    assert set(project.judgments.filter(is_withdrawn=True)) == {replaced, withdrawn}
