"""The word index over TweetWords, which each database builds in its own way."""

from django.db import migrations

STATEMENTS = {
    "sqlite": [
        # The ascii tokenizer splits on the spaces alone, and leaves every other script as Python split it.
        """CREATE VIRTUAL TABLE annotate_search USING fts5(
            words, content='annotate_tweetwords', content_rowid='tweet_id', tokenize='ascii', columnsize=0
        )""",
        """CREATE TRIGGER annotate_search_delete AFTER DELETE ON annotate_tweetwords BEGIN
            INSERT INTO annotate_search (annotate_search, rowid, words) VALUES ('delete', old.tweet_id, old.words);
        END""",
    ],
    "postgresql": [
        """CREATE INDEX annotate_search ON annotate_tweetwords
        USING gin (array_to_tsvector(string_to_array(nullif(btrim(words), ''), ' ')))"""
    ],
}


def create_index(apps, schema_editor):
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop_index(apps, schema_editor):
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute("DROP TRIGGER annotate_search_delete")
        schema_editor.execute("DROP TABLE annotate_search")
    else:
        schema_editor.execute("DROP INDEX annotate_search")


class Migration(migrations.Migration):
    dependencies = [("annotate", "0001_initial")]
    operations = [migrations.RunPython(create_index, drop_index)]
