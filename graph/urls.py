from django.urls import path

from graph import views

urlpatterns = [
    path("graph/", views.graph, name="graph"),
    path("graph/linked/", views.linked, name="graph-linked"),
    path("graph/items/<int:item_id>/", views.item, name="graph-item"),
    path("graph/context/<int:tweet_id>/<int:target_id>/", views.context, name="graph-context"),
    path("graph/graphml/", views.graphml, name="graphml"),
    path("graph/classify/", views.classify, name="classify"),
]
