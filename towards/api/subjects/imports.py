"""Upload a file, answer whatever its preview asks, and start the import. It reads what the Import page reads."""

from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    IntegerField,
    ListField,
    Serializer,
    ValidationError,
)

from annotate.files import starting
from annotate.files.preview import preview
from annotate.files.receipt import Receipt
from annotate.files.uploads import store_upload
from annotate.models import Import, Role
from annotate.readers.meanings import MEANINGS
from annotate.readers.roles import REPEATABLE, ROLES
from annotate.readers.survey import Options
from jobs.errors import UserError
from jobs.models import Job
from towards.api.fields import Input, OptionalChoiceField, PageQuery, Upload
from towards.api.operations import Call, operation, page_of
from towards.api.subjects.jobs import JobSerializer
from towards.api.subjects.targets import NewTarget

SAMPLES = [Import.Sample.RANDOM.value, Import.Sample.TEST.value]
MAX_TARGETS = 1000


class NoteSerializer(Serializer):
    message = CharField()
    count = IntegerField()
    lines = ListField(child=IntegerField(), help_text="The first few.")


class ReceiptSerializer(Serializer):
    rows = IntegerField(help_text="`added` + `duplicates` + `rejected`.")
    added = IntegerField()
    duplicates = IntegerField(help_text="Rows that added nothing.")
    rejected = IntegerField()
    tweets = IntegerField(help_text="This and the next four count what is new.")
    context = IntegerField()
    items = IntegerField()
    judgments = IntegerField()
    marks = IntegerField()
    notes = NoteSerializer(many=True)

    def to_representation(self, stored: dict[str, Any]) -> Any:
        return super().to_representation(Receipt(**stored))


class ImportSerializer(Serializer):
    id = IntegerField()
    file_name = CharField()
    size = IntegerField(help_text="In bytes.")
    format = CharField(help_text="Empty until its import begins.")
    state = ChoiceField(Import.State.values)
    sample = OptionalChoiceField(SAMPLES)
    job = IntegerField(source="job_id", allow_null=True, help_text="The id of the latest job on this file.")
    receipt = ReceiptSerializer()
    created_at = DateTimeField()


class QuestionSerializer(Serializer):
    topic = CharField(help_text="Answer `text` with `columns`, `labels` with `labels`, and `dates` with `day_first`.")
    text = CharField()


class PreviewSerializer(Serializer):
    format = CharField()
    questions = QuestionSerializer(many=True, help_text="The import cannot start while there are any.")
    columns = DictField(child=ChoiceField(ROLES), help_text="What each header is taken for.")
    labels = DictField(child=OptionalChoiceField(MEANINGS), help_text="What each label is taken to mean.")


class RejectedRowSerializer(Serializer):
    place = CharField(help_text="The sheet or zip member, where the file has several.")
    line = IntegerField()
    reason = CharField()
    content = CharField()


class UndoingSerializer(Serializer):
    job = JobSerializer(allow_null=True, help_text="Null where the file was never imported, and is gone already.")


class Reading(Input):
    columns = DictField(child=ChoiceField(ROLES), default=dict, help_text='By header, such as `{"Body": "text"}`.')
    labels = DictField(child=ChoiceField(MEANINGS), default=dict, help_text='By value, such as `{"4": "positive"}`.')
    day_first = BooleanField(default=None, allow_null=True, help_text="Whether 01/02/2024 is the first of February.")

    def validate_columns(self, columns: dict[str, str]) -> dict[str, str]:
        single = [role for role in columns.values() if role not in (*REPEATABLE, "label")]
        if len(set(single)) < len(single):
            raise ValidationError(f"Only label, {', '.join(REPEATABLE)} can be given to several columns.")
        return columns


class ImportStart(Input):
    targets = NewTarget(many=True, default=list, max_length=MAX_TARGETS, help_text="To declare first.")
    sample = ChoiceField(
        SAMPLES,
        required=False,
        help_text="The labelled items are a random sample of the project. `test` also keeps them out of training.",
    )


@operation(Role.OWNER, query=PageQuery, gives=page_of(ImportSerializer))
def list_imports(call: Call) -> dict[str, Any]:
    """List the imports, newest first."""
    return call.page(call.project.imports.all(), "-pk")


@operation(Role.OWNER, body=Upload, gives=ImportSerializer, status=201)
def upload_file(call: Call) -> Import:
    """Upload a file.

    It is a draft, and adds nothing, until its import is started.
    """
    return store_upload(call.project, call.body["file"])


@operation(Role.OWNER, gives=ImportSerializer)
def get_import(call: Call, import_id: int) -> Import:
    """Get an import, with its receipt."""
    return get_object_or_404(call.project.imports, pk=import_id)


@operation(Role.OWNER, gives=UndoingSerializer, status=202, errors=(422,))
def undo_import(call: Call, import_id: int) -> dict[str, Any]:
    """Undo an import, or remove a draft.

    It is refused once someone has labelled the file's tweets, or a later import builds on them.
    """
    return {"job": starting.start_undoing(get_object_or_404(call.project.imports, pk=import_id))}


@operation(Role.OWNER, gives=PreviewSerializer, errors=(422,))
def preview_import(call: Call, import_id: int) -> dict[str, Any]:
    """See how a draft would be read."""
    return _preview(_draft(call, import_id))


@operation(Role.OWNER, body=Reading, gives=PreviewSerializer)
def correct_import(call: Call, import_id: int) -> dict[str, Any]:
    """Say how a draft is to be read.

    This replaces any earlier correction. Whatever it leaves out is guessed.
    """
    source = _draft(call, import_id)
    source.options = asdict(Options(**call.body))
    source.save(update_fields=["options"])
    return _preview(source)


@operation(Role.OWNER, body=ImportStart, gives=JobSerializer, status=202)
def start_import(call: Call, import_id: int) -> Job:
    """Start a draft's import.

    If the job fails or is cancelled, nothing is added and the file is a draft again.
    """
    source = _draft(call, import_id)
    if questions := preview(source).questions:
        raise UserError(f"{' '.join(question.text for question in questions)} Answer with a PUT to its preview/.")
    targets = [[target["name"], *target["aliases"]] for target in call.body["targets"]]
    return starting.start_import(source, targets, call.body.get("sample", ""))


@operation(Role.OWNER, query=PageQuery, gives=page_of(RejectedRowSerializer))
def list_rejected_rows(call: Call, import_id: int) -> dict[str, Any]:
    """List the rows that an import rejected."""
    return call.page(get_object_or_404(call.project.imports, pk=import_id).rejected_rows.all())


def _draft(call: Call, import_id: int) -> Import:
    starting.refuse_if_busy(source := get_object_or_404(call.project.imports, pk=import_id))
    if source.state != Import.State.DRAFT:
        raise UserError(f"{source.file_name} has been imported already.")
    return source


def _preview(source: Import) -> dict[str, Any]:
    shown = preview(source)
    return {
        "format": shown.format,
        "questions": shown.questions,
        "columns": {header: role for header, role, *_ in shown.columns},
        "labels": {value: meaning for value, _, meaning, *_ in shown.labels},
    }
