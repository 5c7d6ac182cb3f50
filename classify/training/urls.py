from django.urls import path

from classify.training import views

urlpatterns = [
    path("models/", views.models, name="models"),
    path("models/<int:model_id>/", views.model, name="model"),
    path("models/<int:model_id>/delete/", views.delete_model, name="delete-model"),
]
