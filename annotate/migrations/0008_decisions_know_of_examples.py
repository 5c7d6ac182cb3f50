from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotate', '0007_numbering'),
    ]

    operations = [
        migrations.AddField(
            model_name='decision',
            name='is_example',
            field=models.BooleanField(db_default=False, default=False, help_text='The guidelines have quoted it'),
        ),
    ]
