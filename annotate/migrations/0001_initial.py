import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file_name', models.TextField()),
                ('local_path', models.TextField(default='', help_text='Where a command found the file; empty for an upload')),
                ('size', models.BigIntegerField(default=0)),
                ('format', models.TextField(default='')),
                ('options', models.JSONField(default=dict, help_text='The fields of annotate.readers.survey.Options')),
                ('targets', models.JSONField(default=list, help_text="To declare: each one's name, then its aliases")),
                ('sample', models.CharField(choices=[('', 'Not a random sample'), ('random', 'A random sample of this project'), ('test', 'A random sample, kept out of training as a test set')], default='', max_length=6)),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('loading', 'Loading'), ('done', 'Done')], default='draft', max_length=7)),
                ('job_id', models.BigIntegerField(help_text='The latest job that loaded or undid it', null=True)),
                ('receipt', models.JSONField(default=dict, help_text='The fields of annotate.files.receipt.Receipt')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, unique=True)),
                ('slug', models.SlugField(max_length=120, unique=True)),
                ('is_demo', models.BooleanField(default=False)),
                ('final_label_rule', models.CharField(choices=[('majority', 'The one most frequent answer'), ('unanimous', 'Only unanimous answers')], default='majority', max_length=10)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('tweet_count', models.BigIntegerField(default=0)),
                ('item_count', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Tweet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('post_id', models.TextField(help_text="The id that users see: the network's own, or a hash")),
                ('text', models.TextField()),
                ('author', models.TextField(db_default='', default='')),
                ('created_at', models.DateTimeField(null=True)),
                ('lang', models.TextField(db_default='', default='')),
                ('reply_to', models.TextField(db_default='', default='')),
                ('retweet_of', models.TextField(db_default='', default='')),
                ('quote_of', models.TextField(db_default='', default='')),
                ('meta', models.JSONField(db_default={}, default=dict)),
                ('is_context', models.BooleanField(db_default=False, default=False, help_text='Came only embedded in another tweet')),
                ('is_retweet', models.BooleanField(db_default=False, default=False, help_text='By its link, or by `RT @name`')),
                ('group_key', models.BigIntegerField(help_text='Shared by a tweet, its exact duplicates and its retweets')),
            ],
        ),
        migrations.CreateModel(
            name='Annotator',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='annotators', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='annotators', to='annotate.project')),
            ],
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('frame', models.JSONField(help_text='For a random sample, an annotate.sampling.Frame', null=True)),
                ('seed', models.BigIntegerField(null=True)),
                ('is_test', models.BooleanField(default=False, help_text='Kept out of training')),
                ('is_open', models.BooleanField(default=True, help_text='Annotators are given its items')),
                ('asks_words', models.BooleanField(default=False)),
                ('shows_suggestions', models.BooleanField(default=False)),
                ('answers', models.PositiveSmallIntegerField(default=1, help_text='Wanted for each item')),
                ('overlap_percent', models.PositiveSmallIntegerField(default=0, help_text='Of the items, which go to more people')),
                ('overlap_answers', models.PositiveSmallIntegerField(default=3, help_text='Wanted for each of those')),
                ('check_percent', models.PositiveSmallIntegerField(default=5, help_text='Of the tweets, which a hidden check follows')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='annotate.import')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='annotate.project')),
            ],
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('spans', models.JSONField(default=list, help_text='[start, end) of each mention, in code points')),
                ('is_given', models.BooleanField(db_default=False, default=False, help_text='A row named this target for this tweet')),
                ('final_label', models.CharField(db_default='', default='', help_text='What training uses', max_length=16)),
                ('final_source', models.CharField(choices=[('single', 'Single'), ('unanimous', 'Unanimous'), ('majority', 'Majority'), ('adjudicated', 'Adjudicated')], db_default='', default='', max_length=12)),
                ('blind_label', models.CharField(db_default='', default='', help_text='What scores and shares use: no model influenced it', max_length=16)),
                ('answer_count', models.PositiveIntegerField(db_default=0, default=0)),
                ('disagreement', models.FloatField(db_default=0, default=0, help_text='0 where all answers agree, and at most 1')),
                ('model_shown', models.BooleanField(db_default=False, default=False, help_text="A reviewer saw a model's answer")),
                ('source', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='items', to='annotate.import')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='annotate.project')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Annotator'), (2, 'Adjudicator'), (3, 'Owner')])),
                ('token', models.CharField(max_length=64, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('expires_at', models.DateTimeField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='annotate.project')),
            ],
        ),
        migrations.AddField(
            model_name='import',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imports', to='annotate.project'),
        ),
        migrations.CreateModel(
            name='Guideline',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('text', models.TextField(help_text='Markdown')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='guidelines', to='annotate.project')),
            ],
        ),
        migrations.CreateModel(
            name='GoldItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(choices=[('positive', 'Positive'), ('neutral', 'Neutral'), ('negative', 'Negative'), ('not_about_target', 'Not about target'), ('cannot_tell', 'Cannot tell')], max_length=16)),
                ('explanation', models.TextField(default='')),
                ('is_practice', models.BooleanField(default=False)),
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='gold', to='annotate.item')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='gold_items', to='annotate.project')),
            ],
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(choices=[('positive', 'Positive'), ('neutral', 'Neutral'), ('negative', 'Negative'), ('not_about_target', 'Not about target'), ('cannot_tell', 'Cannot tell')], max_length=16)),
                ('note', models.TextField(default='')),
                ('is_blind', models.BooleanField(default=True, help_text="Made before any model's answer was shown")),
                ('is_outdated', models.BooleanField(default=False, help_text='An answer arrived afterwards')),
                ('created_at', models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ('adjudicator', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='annotate.annotator')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='annotate.item')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='annotate.project')),
            ],
        ),
        migrations.CreateModel(
            name='RejectedRow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('place', models.TextField(help_text='The sheet or zip member, where the file has several')),
                ('line', models.BigIntegerField()),
                ('reason', models.TextField()),
                ('content', models.TextField()),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rejected_rows', to='annotate.import')),
            ],
        ),
        migrations.CreateModel(
            name='Target',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('key', models.TextField(help_text='The name as annotate.mentions.name_key folds it')),
                ('aliases', models.JSONField(default=list)),
                ('is_declared', models.BooleanField(default=False, help_text='Searched for in every tweet')),
                ('item_count', models.BigIntegerField(default=0)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='targets', to='annotate.project')),
            ],
        ),
        migrations.AddField(
            model_name='item',
            name='target',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='annotate.target'),
        ),
        migrations.CreateModel(
            name='TweetWords',
            fields=[
                ('tweet', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='search', serialize=False, to='annotate.tweet')),
                ('words', models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name='tweet',
            name='context_source',
            field=models.ForeignKey(db_index=False, help_text='Had it as context before', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotate.import'),
        ),
        migrations.AddField(
            model_name='tweet',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tweets', to='annotate.project'),
        ),
        migrations.AddField(
            model_name='tweet',
            name='source',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='tweets', to='annotate.import'),
        ),
        migrations.CreateModel(
            name='Marks',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('words', models.JSONField(help_text='[start, end) of each word, in code points')),
                ('history', models.JSONField(db_default=[], default=list, help_text='[source id, words] that imports replaced')),
                ('annotator', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='marks', to='annotate.annotator')),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='marks', to='annotate.import')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='marks', to='annotate.project')),
                ('tweet', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='marks', to='annotate.tweet')),
            ],
        ),
        migrations.AddField(
            model_name='item',
            name='tweet',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='items', to='annotate.tweet'),
        ),
        migrations.CreateModel(
            name='BatchItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField(help_text='Items of one tweet share it, and are labelled in a row')),
                ('chance', models.FloatField(help_text='Of being drawn, in a random sample', null=True)),
                ('stratum', models.TextField(db_default='', default='')),
                ('copies', models.PositiveIntegerField(db_default=1, default=1, help_text='How many items of the frame this one stands for: its duplicates and retweets')),
                ('answers_wanted', models.PositiveSmallIntegerField(db_default=1, default=1)),
                ('missing', models.IntegerField(db_default=0, default=0, help_text='Answers wanted less answers given. annotate/labelling/missing.py keeps it')),
                ('check_follows', models.BooleanField(db_default=False, default=False)),
                ('batch', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='annotate.batch')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='annotate.item')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('missing__gt', 0)), fields=['batch', 'position', 'item'], name='entry_waiting')],
                'constraints': [models.UniqueConstraint(fields=('batch', 'item'), name='one_entry_per_item')],
            },
        ),
        migrations.CreateModel(
            name='Lease',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('purpose', models.CharField(help_text='A Judgment.Purpose', max_length=8)),
                ('suggestion', models.CharField(default='', help_text="The model's label, if shown", max_length=16)),
                ('tab', models.UUIDField(help_text='The browser tab that renewed it last', null=True)),
                ('expires_at', models.DateTimeField()),
                ('is_skipped', models.BooleanField(default=False)),
                ('note', models.TextField(default='', help_text='Why it was skipped')),
                ('annotator', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='annotate.annotator')),
                ('batch', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='leases', to='annotate.batch')),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='annotate.item')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('item', 'annotator'), name='one_lease_per_annotator')],
            },
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Annotator'), (2, 'Adjudicator'), (3, 'Owner')])),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='annotate.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'user'), name='one_membership_per_user')],
            },
        ),
        migrations.CreateModel(
            name='Judgment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(choices=[('positive', 'Positive'), ('neutral', 'Neutral'), ('negative', 'Negative'), ('not_about_target', 'Not about target'), ('cannot_tell', 'Cannot tell')], max_length=16)),
                ('note', models.TextField(db_default='', default='')),
                ('purpose', models.CharField(choices=[('label', 'Label'), ('practice', 'Practice'), ('gold', 'Gold')], db_default='label', default='label', max_length=8)),
                ('suggestion', models.CharField(db_default='', default='', help_text="The model's label, if shown", max_length=16)),
                ('seconds', models.FloatField(help_text='How long the item was on screen', null=True)),
                ('request_key', models.UUIDField(help_text='Chosen by the browser, so that a retry adds nothing', null=True)),
                ('created_at', models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ('is_current', models.BooleanField(db_default=True, default=True)),
                ('is_blind', models.BooleanField(db_default=True, default=True, help_text="The annotator's latest answer from before any model's was shown")),
                ('annotator', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='judgments', to='annotate.annotator')),
                ('batch', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='judgments', to='annotate.batch')),
                ('guideline', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='judgments', to='annotate.guideline')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='judgments', to='annotate.item')),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='judgments', to='annotate.import')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='judgments', to='annotate.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('is_current', True)), fields=('item', 'annotator'), name='one_current'), models.UniqueConstraint(condition=models.Q(('request_key__isnull', False)), fields=('request_key',), name='one_judgment_per_request'), models.CheckConstraint(condition=models.Q(('label__in', ('positive', 'neutral', 'negative', 'not_about_target', 'cannot_tell'))), name='judgment_is_an_answer')],
            },
        ),
        migrations.AddConstraint(
            model_name='guideline',
            constraint=models.UniqueConstraint(fields=('project', 'version'), name='one_guideline_per_version'),
        ),
        migrations.AddConstraint(
            model_name='decision',
            constraint=models.CheckConstraint(condition=models.Q(('label__in', ('positive', 'neutral', 'negative', 'not_about_target', 'cannot_tell'))), name='decision_is_an_answer'),
        ),
        migrations.AddConstraint(
            model_name='annotator',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_annotator_per_name'),
        ),
        migrations.AddConstraint(
            model_name='annotator',
            constraint=models.UniqueConstraint(fields=('project', 'user'), name='one_annotator_per_user'),
        ),
        migrations.AddConstraint(
            model_name='target',
            constraint=models.UniqueConstraint(fields=('project', 'key'), name='one_target_per_name'),
        ),
        migrations.AddIndex(
            model_name='tweet',
            index=models.Index(fields=['project', 'group_key'], name='tweet_group'),
        ),
        migrations.AddIndex(
            model_name='tweet',
            index=models.Index(fields=['project', 'author'], name='tweet_author'),
        ),
        migrations.AddIndex(
            model_name='tweet',
            index=models.Index(condition=models.Q(('reply_to', ''), _negated=True), fields=['project', 'reply_to'], name='tweet_replies'),
        ),
        migrations.AddIndex(
            model_name='tweet',
            index=models.Index(condition=models.Q(models.Q(('lang', ''), _negated=True), models.Q(('lang', 'en'), _negated=True)), fields=['project', 'lang'], name='tweet_language'),
        ),
        migrations.AddConstraint(
            model_name='tweet',
            constraint=models.UniqueConstraint(fields=('project', 'post_id'), name='one_tweet_per_post_id'),
        ),
        migrations.AddConstraint(
            model_name='marks',
            constraint=models.UniqueConstraint(fields=('tweet', 'annotator'), name='one_set_of_marks'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('answer_count__gt', 0)), fields=['project', 'final_label'], name='item_answered'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('final_label', ''), _negated=True), fields=['project', 'tweet'], name='item_labelled'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('disagreement__gt', 0)), fields=['project', '-disagreement'], name='item_disputed'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(fields=('tweet', 'target'), name='one_item_per_tweet_and_target'),
        ),
    ]
