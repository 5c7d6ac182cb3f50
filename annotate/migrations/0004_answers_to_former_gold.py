from django.db import migrations

RECOUNT = """
    UPDATE annotate_batchitem SET missing = answers_wanted - (
        SELECT COUNT(DISTINCT given.annotator_id) FROM annotate_judgment given
        WHERE given.item_id = annotate_batchitem.item_id AND (
            given.purpose = 'label' AND given.is_blind OR given.is_current AND (
                given.purpose <> 'label'
                OR (SELECT shows_suggestions FROM annotate_batch WHERE id = annotate_batchitem.batch_id)
            )
        )
    )
    WHERE item_id IN (SELECT item_id FROM annotate_judgment WHERE purpose <> 'label')
    AND item_id NOT IN (SELECT item_id FROM annotate_golditem)
"""


class Migration(migrations.Migration):
    dependencies = [("annotate", "0003_withdrawn_answers")]

    operations = [migrations.RunSQL(RECOUNT, migrations.RunSQL.noop)]
