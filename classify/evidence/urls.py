from django.urls import path

from classify.evidence import views

urlpatterns = [
    path("corpus/items/<int:item_id>/evidence/", views.item_evidence, name="item-evidence"),
    path("corpus/targets/<int:target_id>/terms/", views.target_terms, name="target-terms"),
    path("models/<int:model_id>/try/", views.try_sentence, name="try-sentence"),
]
