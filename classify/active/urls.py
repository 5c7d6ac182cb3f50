from django.urls import path

from classify.active import views

urlpatterns = [path("models/<int:model_id>/pick/", views.pick, name="pick-items")]
