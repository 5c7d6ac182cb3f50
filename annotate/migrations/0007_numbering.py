import re

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models


def continue_samples(apps: Apps, schema_editor: object) -> None:
    """A longer number is one that somebody typed, such as a year."""
    for project in apps.get_model("annotate", "Project").objects.all():
        names = project.batches.values_list("name", flat=True)
        numbered = filter(None, (re.fullmatch(r"(?:Random sample|Test set) (\d{1,3})", name) for name in names))
        project.numberings.create(series="sample", last=max((int(match[1]) for match in numbered), default=0))


class Migration(migrations.Migration):
    dependencies = [("annotate", "0006_original_batch_sizes")]

    operations = [
        migrations.CreateModel(
            name="Numbering",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("series", models.CharField(max_length=20)),
                ("last", models.PositiveIntegerField(default=0)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="numberings",
                        to="annotate.project",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "series"), name="one_numbering_per_series")]
            },
        ),
        migrations.RunPython(continue_samples, migrations.RunPython.noop),
    ]
