from importlib import import_module

from django.apps import apps
from django.db import connection

from annotate.judgments import record_decision, withdraw_judgment
from annotate.labelling.batches import draw_random
from annotate.models import BatchItem
from annotate.sampling import BY_TARGET
from tests.annotate.labelling.desks import add_batch
from tests.building import add_item, answer


def test_answers_that_were_withdrawn_before_the_upgrade_are_marked(project):
    item = add_item(project, "Zorp is fine", "Zorp")
    *_, replaced, withdrawn, _ = (answer(item, name, "neutral") for name in ("ana", "ana", "bo", "bo", "cy"))
    withdraw_judgment(project, item.pk, withdrawn.annotator)
    project.judgments.update(is_withdrawn=False)
    import_module("annotate.migrations.0003_withdrawn_answers").mark_withdrawn(apps, None)
    assert set(project.judgments.filter(is_withdrawn=True)) == {replaced, withdrawn}


def test_a_batch_that_waited_on_former_gold_before_the_upgrade_is_recounted(project):
    met, _ = add_batch(project, 2, answers=2)
    answer(met, "ana", "neutral", purpose="gold")
    BatchItem.objects.update(missing=2)
    connection.cursor().execute(import_module("annotate.migrations.0004_answers_to_former_gold").RECOUNT)
    assert list(BatchItem.objects.order_by("item").values_list("missing", flat=True)) == [1, 2]


def test_a_flag_from_before_the_upgrade_is_put_down_to_a_withdrawal_if_there_was_one(project):
    withdrawn, answered = (add_item(project, f"Zorp {number}", answers={"ana": "neutral"}) for number in range(2))
    for item in (withdrawn, answered):
        record_decision(project, item.pk, ana := project.annotators.get(), "positive")
    withdraw_judgment(project, withdrawn.pk, ana)
    answer(answered, "bo", "neutral")
    project.decisions.update(lost_an_answer=False)
    import_module("annotate.migrations.0005_decisions_that_lost_an_answer").mark_losses(apps, None)
    assert project.decisions.get(lost_an_answer=True).item == withdrawn


def test_the_size_of_a_sample_is_recovered_though_it_lost_items_before_the_upgrade(project):
    for number in range(14):
        add_item(project, f"Post {number}", "Zorp" if number % 3 else "Blix")
    draw_random(project, 6, stratify_by=BY_TARGET).entries.first().item.delete()
    add_batch(project, 2)
    project.batches.update(original_size=None)
    import_module("annotate.migrations.0006_original_batch_sizes").recover_sizes(apps, None)
    assert list(project.batches.order_by("pk").values_list("original_size", flat=True)) == [6, 2]


def test_items_that_stand_for_no_others_do_not_swell_the_recovered_size(project):
    for number in range(14):
        add_item(project, f"Post {number}", "Zorp")
    draw_random(project, 4).entries.update(chance=1)
    import_module("annotate.migrations.0006_original_batch_sizes").recover_sizes(apps, None)
    assert project.batches.get().original_size == 4


def test_samples_are_numbered_on_from_before_the_upgrade(project):
    add_batch(project, 1, name="Test set 3")
    add_batch(project, 1, name="Random sample 2024")
    import_module("annotate.migrations.0007_numbering").continue_samples(apps, None)
    assert draw_random(project, 1).name == "Random sample 4"
