from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import Count, Min, Q


def recover_sizes(apps: Apps, schema_editor: object) -> None:
    """A stratum's chance tells how many were drawn from it. Of any other batch, only what is left is known."""
    for batch in apps.get_model("annotate", "Batch").objects.exclude(source__state="loading"):
        # An item whose mention went with an alias has had its chance set to 1.
        lowest = Min("chance", filter=Q(chance__lt=1))
        strata = batch.entries.values_list("stratum").annotate(left=Count("pk"), lowest=lowest).order_by()
        sizes = batch.frame["sizes"] if batch.frame else {}
        batch.original_size = sum(
            max(left, round((chance or 0) * sizes.get(stratum, 0))) for stratum, left, chance in strata
        )
        batch.save(update_fields=["original_size"])


class Migration(migrations.Migration):
    dependencies = [("annotate", "0005_decisions_that_lost_an_answer")]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="original_size",
            field=models.PositiveIntegerField(help_text="Its items, with those that were deleted since", null=True),
        ),
        migrations.RunPython(recover_sizes, migrations.RunPython.noop),
    ]
