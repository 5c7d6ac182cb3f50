from django.urls import path

from classify.training import views

urlpatterns = [
    path("models/", views.models, name="models"),
    path("models/checkpoint/", views.models, {"posted": "checkpoint"}, name="add-checkpoint"),
    path("models/upload/", views.models, {"posted": "upload"}, name="upload-model"),
    path("models/compare/", views.compare, name="compare-models"),
    path("models/<int:model_id>/download/", views.download, name="download-model"),
    path("models/<int:model_id>/", views.model, name="model"),
    path("models/<int:model_id>/delete/", views.delete_model, name="delete-model"),
]
