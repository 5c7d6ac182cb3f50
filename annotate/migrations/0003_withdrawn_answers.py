from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import Exists, OuterRef


def mark_withdrawn(apps: Apps, schema_editor: object) -> None:
    """An answer that is not current, and that no other followed, was withdrawn."""
    judgments = apps.get_model("annotate", "Judgment").objects
    later = judgments.filter(item=OuterRef("item"), annotator=OuterRef("annotator"), pk__gt=OuterRef("pk"))
    judgments.filter(~Exists(later), is_current=False).update(is_withdrawn=True)


class Migration(migrations.Migration):
    dependencies = [("annotate", "0002_search_index")]

    operations = [
        migrations.AddField(
            model_name="judgment",
            name="is_withdrawn",
            field=models.BooleanField(db_default=False, default=False, help_text="Taken back, not replaced"),
        ),
        migrations.RunPython(mark_withdrawn, migrations.RunPython.noop),
    ]
