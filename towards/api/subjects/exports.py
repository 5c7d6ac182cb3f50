"""Whole tables in one streamed download, as the Export page and `towards export` write them."""

from django.conf import settings
from django.http import HttpResponseBase
from rest_framework.serializers import BooleanField, ChoiceField

from annotate.corpus.filters import CorpusFilter
from annotate.files.download import download
from annotate.files.writers import FORMATS, attachment
from annotate.models import Role
from towards.api.operations import Call, operation
from towards.api.subjects.corpus import Search

MEDIA_TYPES = tuple(each.content_type.partition(";")[0] for each in FORMATS.values())


class ExportQuery(Search):
    what = ChoiceField(list(settings.EXPORTS))
    format = ChoiceField(list(FORMATS), default="jsonl")
    share = BooleanField(default=False, help_text="Leave the text out, and give authors and annotators pseudonyms.")


@operation(Role.ADJUDICATOR, query=ExportQuery, gives=MEDIA_TYPES, errors=(422,))
def export(call: Call) -> HttpResponseBase:
    """Download an export.

    The search parameters narrow it, as they do the list of items.
    """
    what, format = call.query["what"], call.query["format"]
    pieces = download(what, CorpusFilter(call.project, call.query), format, for_sharing=call.query["share"])
    return attachment(pieces, f"{call.project.slug}-{what}.{format}")
