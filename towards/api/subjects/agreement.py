"""How far annotators agree, over the items with two or more answers, leaving out practice, gold and suggested ones."""

from typing import Any

from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DictField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
)

from annotate.agreement.selection import Selection
from annotate.models import Project, Role
from towards.api.fields import EstimateSerializer, IdField, Input, answer_field
from towards.api.operations import Call, operation


class FigureSerializer(EstimateSerializer):
    items = IntegerField(help_text="That it rests on.")
    reason = CharField(help_text="Why it has no value, if it has none.")


class ClassAgreementSerializer(Serializer):
    label = answer_field()
    answers = IntegerField()
    share = FloatField()
    matched = FigureSerializer(help_text="The chance that a second person gives this answer, given that one did.")
    alpha = FigureSerializer()


class TargetAgreementSerializer(Serializer):
    target = CharField()
    alpha = FigureSerializer()


class PairSerializer(Serializer):
    annotators = ListField(child=CharField())
    kappa = FigureSerializer(help_text="Cohen's.")


class PersonSerializer(Serializer):
    annotator = CharField()
    items = IntegerField()
    with_consensus = FloatField(allow_null=True, help_text="How often they give the others' most frequent answer.")
    alpha_without = FloatField(allow_null=True)
    gold_accuracy = FloatField(allow_null=True)
    gold_items = IntegerField()


class WordAgreementSerializer(Serializer):
    tweets = IntegerField()
    alpha = FigureSerializer()
    matched = FigureSerializer(help_text="The chance that a second person marks a word, given that one did.")


class FinalLabelsSerializer(Serializer):
    rule = ChoiceField(Project.Rule.values)
    single = IntegerField()
    unanimous = IntegerField()
    majority = IntegerField()
    adjudicated = IntegerField()
    unsettled = IntegerField()
    flagged = IntegerField(help_text="Answered again since they were decided.")


class AgreementSerializer(Serializer):
    alpha = FloatField(allow_null=True, help_text="Krippendorff's, over all five answers. Null where undefined.")
    alpha_ordinal = FloatField(allow_null=True, help_text="Over the three sentiments.")
    raw_agreement = FloatField(allow_null=True, help_text="Agreeing pairs per item, averaged.")
    fleiss_kappa = FloatField(allow_null=True)
    gwet_ac1 = FloatField(allow_null=True)
    figures = DictField(child=FigureSerializer(), help_text="The same five, with their intervals.")
    items = IntegerField()
    answers = IntegerField()
    annotators = IntegerField()
    disputed = IntegerField()
    classes = ClassAgreementSerializer(many=True)
    disagreements = DictField(child=FigureSerializer(), help_text="Each kind's share of the disagreement.")
    targets = TargetAgreementSerializer(many=True, help_text="Those with the most items.")
    pairs = PairSerializer(many=True)
    people = PersonSerializer(many=True)
    words = WordAgreementSerializer(help_text="On marked words.")
    final_labels = FinalLabelsSerializer()
    verdict = CharField()
    methods = CharField(help_text="A paragraph for a paper.")


class ItemSelection(Input):
    target = IdField(required=False, help_text="Only the items on the target with this id.")
    batch = IdField(required=False, help_text="Only the items of the batch with this id.")


class AnswerSelection(ItemSelection):
    guideline = IdField(required=False, help_text="Only answers given under this version.")
    annotator = ListField(child=IdField(), required=False, help_text="Only these people's answers, by id. Repeat it.")
    sentiments = BooleanField(default=False, help_text="Count the three sentiments alone.")


@operation(Role.ADJUDICATOR, query=AnswerSelection, gives=AgreementSerializer)
def get_agreement(call: Call) -> dict[str, Any]:
    """Measure agreement."""
    from annotate.agreement.report import as_values
    from annotate.agreement.study import Study

    return as_values(Study(call.project, Selection.from_query(call.project, call.query)))
