from django.apps.registry import Apps
from django.db import migrations, models


def mark_losses(apps: Apps, schema_editor: object) -> None:
    """A withdrawal has no time, so any on the item of a flagged decision may have followed it."""
    flagged = apps.get_model("annotate", "Decision").objects.filter(is_outdated=True)
    flagged.filter(item__judgments__is_withdrawn=True).update(lost_an_answer=True)


class Migration(migrations.Migration):
    dependencies = [("annotate", "0004_answers_to_former_gold")]

    operations = [
        migrations.AddField(
            model_name="decision",
            name="lost_an_answer",
            field=models.BooleanField(default=False, help_text="One was withdrawn afterwards"),
        ),
        migrations.RunPython(mark_losses, migrations.RunPython.noop),
    ]
