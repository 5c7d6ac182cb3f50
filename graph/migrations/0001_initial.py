import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotate', '0001_initial'),
        ('classify', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Summary',
            fields=[
                ('run', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='graph', serialize=False, to='classify.run')),
                ('method', models.CharField(help_text='One of graph.relaxation.relations.METHODS', max_length=10)),
                ('rounds', models.PositiveSmallIntegerField(help_text='Of the longest pass')),
                ('converged', models.BooleanField()),
                ('item_count', models.BigIntegerField(help_text='When the links were made')),
                ('linked_count', models.BigIntegerField(help_text='Items with at least one neighbour')),
                ('context_count', models.BigIntegerField(help_text='Neighbours classified for a target that they do not name')),
                ('families', models.JSONField(help_text='Coverage and strength of each kind of link')),
                ('bearings', models.JSONField(help_text='For each relation in use, what a neighbour with each label pushes for')),
                ('totals', models.JSONField(help_text='The values of KINDS, then how many changes have them')),
                ('gain', models.JSONField(help_text="classify.evaluation.comparison.compare on the model's scored items, or empty")),
            ],
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('family', models.CharField(help_text='The kind of link that pushed hardest', max_length=8)),
                ('old', models.CharField(max_length=8)),
                ('new', models.CharField(max_length=8)),
                ('outcome', models.CharField(choices=[('fixed', 'Fixed'), ('broke', 'Broke'), ('still_wrong', 'Still wrong'), ('unlabelled', 'No human label')], max_length=12)),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotate.item')),
                ('run', models.ForeignKey(help_text='The text run', on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='classify.run')),
                ('target', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotate.target')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('item', 'run'), name='one_change_per_item')],
            },
        ),
    ]
