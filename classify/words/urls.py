from django.urls import path

from classify.words import views

urlpatterns = [
    path("models/words/", views.word_model, name="word-model"),
    path("models/words/find/", views.find, name="find-words"),
    path("models/words/delete/", views.delete, name="delete-word-model"),
    path("errors/words/", views.errors, name="word-errors"),
    path("results/words/", views.by_target, name="target-words"),
    path("results/words/<int:target_id>/", views.tweets, name="word-tweets"),
]
