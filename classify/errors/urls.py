from django.urls import path

from classify.errors import views

urlpatterns = [
    path("errors/", views.overview, name="errors"),
    path("errors/list/", views.case_list, {"template": "list"}, name="error-list"),
    path("errors/mislabelled/", views.case_list, {"template": "mislabelled", "show": "doubted"}, name="mislabelled"),
    path("errors/compare/", views.case_list, {"template": "compare", "show": "broke"}, name="compare-runs"),
    path("errors/items/<int:item_id>/", views.case, name="error"),
    path("errors/items/<int:item_id>/tag/", views.tag, name="tag-error"),
    path("errors/items/<int:item_id>/similar/<int:model_id>/", views.similar, name="similar-items"),
    path("errors/charts/<slug:name>.svg", views.chart, name="error-chart"),
    path("errors/tables/<slug:name>.csv", views.table, name="error-table"),
    path("errors/learning-curve/", views.draw_curve, name="draw-learning-curve"),
]
