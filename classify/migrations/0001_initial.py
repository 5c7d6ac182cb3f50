import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotate', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Model',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField(default=0, help_text='Counts from 1 in each project')),
                ('kind', models.CharField(default='paper', help_text='A key of classify.training.kinds.KINDS', max_length=20)),
                ('seed', models.BigIntegerField(default=0)),
                ('card', models.JSONField(default=dict, help_text='Its data, settings and versions')),
                ('borrowed_from', models.TextField(default='', help_text='The name of the project that trained it, if another did')),
                ('basis', models.CharField(choices=[('test', 'the test set'), ('random', 'random samples, out of fold'), ('all', 'all labels, out of fold')], default='', help_text='Empty where nothing can be scored', max_length=8)),
                ('scores', models.JSONField(default=dict, help_text='A classify.evaluation.scores.Scores, or empty')),
                ('job_id', models.BigIntegerField(help_text='The job that made it', null=True)),
                ('is_visible', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='models', to='annotate.project')),
            ],
        ),
        migrations.CreateModel(
            name='LearningCurve',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('points', models.JSONField(help_text='For each size of training set, its `labels`, `accuracy` and `macro_f1`')),
                ('last_doubling', models.JSONField(help_text='A Comparison of half the labels with all of them')),
                ('model', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='learning_curve', to='classify.model')),
            ],
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField(default=0, help_text='Counts from 1 in each project. Shared with its base')),
                ('last_item_id', models.BigIntegerField(default=0, help_text='Items added after this one have no prediction')),
                ('item_count', models.BigIntegerField(default=0)),
                ('changed_count', models.BigIntegerField(default=0, help_text='Predictions whose label is not their text label')),
                ('scores', models.JSONField(default=dict, help_text="As its model's, on the same items")),
                ('job_id', models.BigIntegerField(help_text='The job that made it', null=True)),
                ('is_visible', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('base', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='derived', to='classify.run')),
                ('model', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='classify.model')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='annotate.project')),
            ],
        ),
        migrations.CreateModel(
            name='WordModel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_lexicon', models.BooleanField(help_text='Lexicon matches stand in for a model')),
                ('card', models.JSONField(help_text='Its data and settings')),
                ('scores', models.JSONField(default=dict, help_text='From classify.words.scoring.score_words, or empty')),
                ('borrowed_from', models.TextField(default='', help_text='The name of the project that trained it, if another did')),
                ('job_id', models.BigIntegerField(help_text='The job that made it, or last ran it', null=True)),
                ('is_visible', models.BooleanField(default=False)),
                ('is_applied', models.BooleanField(default=False)),
                ('tweet_count', models.BigIntegerField(default=0, help_text='Of the tweets that it has read')),
                ('word_count', models.BigIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='word_models', to='annotate.project')),
            ],
        ),
        migrations.CreateModel(
            name='WordErrors',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('right', models.JSONField()),
                ('missed', models.JSONField()),
                ('extra', models.JSONField()),
                ('count', models.PositiveIntegerField(help_text='Of the missed and extra words')),
                ('kinds', models.TextField(help_text='Such as `missed-noun extra-verb`')),
                ('tweet', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='word_errors', to='annotate.tweet')),
                ('model', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='errors', to='classify.wordmodel')),
            ],
        ),
        migrations.CreateModel(
            name='WordTotal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('word', models.TextField()),
                ('tweets', models.BigIntegerField()),
                ('model', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='totals', to='classify.wordmodel')),
                ('target', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='word_totals', to='annotate.target')),
            ],
        ),
        migrations.CreateModel(
            name='Cause',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='causes', to='annotate.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'name'), name='one_cause_per_name')],
            },
        ),
        migrations.CreateModel(
            name='CauseTag',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cause', models.CharField(max_length=60)),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='cause_tags', to='annotate.item')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cause_tags', to='annotate.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('item', 'cause'), name='one_tag_per_cause')],
            },
        ),
        migrations.CreateModel(
            name='ExtendedTerm',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField(help_text='Lower-case words, joined by spaces')),
                ('kind', models.CharField(help_text='A key of classify.jiang.extended_targets.KINDS', max_length=12)),
                ('pmi', models.FloatField(null=True)),
                ('tweets', models.BigIntegerField(help_text="How many of the target's tweets held it", null=True)),
                ('is_struck', models.BooleanField(default=False)),
                ('target', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='terms', to='annotate.target')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('target', 'text'), name='one_term_per_text')],
            },
        ),
        migrations.CreateModel(
            name='HeldOut',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('p_positive', models.FloatField()),
                ('p_neutral', models.FloatField()),
                ('p_negative', models.FloatField()),
                ('confidence', models.FloatField(help_text='The largest of the three')),
                ('group_key', models.BigIntegerField()),
                ('fold', models.SmallIntegerField()),
                ('training_label', models.CharField(help_text='The final label, if it was a sentiment', max_length=8)),
                ('scoring_label', models.CharField(help_text='The blind label, if it was a sentiment', max_length=8)),
                ('weight', models.FloatField(help_text='In the scores: 1 over the chance of being drawn, or 0 outside their basis')),
                ('text_label', models.CharField(help_text='What the text model says', max_length=8)),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='held_out', to='annotate.item')),
                ('model', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='held_out', to='classify.model')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('model', 'item'), name='one_held_out_per_item')],
            },
        ),
        migrations.CreateModel(
            name='Prediction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('p_positive', models.FloatField()),
                ('p_neutral', models.FloatField()),
                ('p_negative', models.FloatField()),
                ('confidence', models.FloatField(help_text='The largest of the three')),
                ('text_label', models.CharField(help_text='Before relaxation', max_length=8)),
                ('label', models.CharField(max_length=8)),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='predictions', to='annotate.item')),
                ('target', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotate.target')),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='predictions', to='classify.run')),
            ],
            options={
                'indexes': [models.Index(fields=['run', 'target', 'label', 'confidence'], name='prediction_of_target'), models.Index(condition=models.Q(('label', models.F('text_label')), _negated=True), fields=['run', 'item'], name='prediction_changed')],
                'constraints': [models.UniqueConstraint(fields=('run', 'item'), name='one_prediction_per_item')],
            },
        ),
        migrations.CreateModel(
            name='RunTotal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('positive', models.BigIntegerField()),
                ('neutral', models.BigIntegerField()),
                ('negative', models.BigIntegerField()),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='totals', to='classify.run')),
                ('target', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='run_totals', to='annotate.target')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('run', 'target'), name='one_total_per_target')],
            },
        ),
        migrations.CreateModel(
            name='FoundWords',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('words', models.JSONField(help_text='[start, end, score] of each')),
                ('keys', models.TextField(help_text='Those worth listing, in lower case, with a space on both sides of each')),
                ('tweet', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='found_words', to='annotate.tweet')),
                ('model', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='found', to='classify.wordmodel')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('model', 'tweet'), name='one_reading_per_tweet')],
            },
        ),
    ]
