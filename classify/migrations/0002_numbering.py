from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Max


def continue_models_and_runs(apps: Apps, schema_editor: object) -> None:
    numberings = apps.get_model("annotate", "Numbering").objects
    for series in ("model", "run"):
        rows = apps.get_model("classify", series).objects
        for project_id, last in rows.values_list("project_id").annotate(Max("number")).order_by():
            numberings.create(project_id=project_id, series=series, last=last)


class Migration(migrations.Migration):
    dependencies = [("annotate", "0007_numbering"), ("classify", "0001_initial")]

    operations = [migrations.RunPython(continue_models_and_runs, migrations.RunPython.noop)]
