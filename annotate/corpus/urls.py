from django.urls import path

from annotate.corpus import target_views, views

urlpatterns = [
    path("corpus/", views.corpus, name="corpus"),
    path("corpus/count/", views.match_count, name="match-count"),
    path("corpus/items/<int:item_id>/", views.item, name="item"),
    path("corpus/targets/", target_views.target_list, name="targets"),
    path("corpus/targets/<int:target_id>/", target_views.target, name="target"),
    path("corpus/targets/<int:target_id>/delete/", target_views.delete_target, name="delete-target"),
]
