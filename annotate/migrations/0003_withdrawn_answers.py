from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import Exists, OuterRef


def mark_withdrawn(apps: Apps, schema_editor: object) -> None:
    """An annotator who has answers on an item, and no current one, withdrew the last."""
    judgments = apps.get_model("annotate", "Judgment").objects
    current = judgments.filter(item=OuterRef("item"), annotator=OuterRef("annotator"), is_current=True)
    judgments.filter(~Exists(current), is_current=False, is_blind=False).update(is_withdrawn=True)


class Migration(migrations.Migration):
    dependencies = [("annotate", "0002_search_index")]

    operations = [
        migrations.AddField(
            model_name="judgment",
            name="is_withdrawn",
            field=models.BooleanField(db_default=False, default=False, help_text="It, or a later one, was taken back"),
        ),
        migrations.RunPython(mark_withdrawn, migrations.RunPython.noop),
    ]
