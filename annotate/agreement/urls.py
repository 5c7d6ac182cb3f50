from django.urls import path

from annotate.agreement import adjudication_views, views

urlpatterns = [
    path("agreement/", views.overview, name="agreement"),
    path("agreement/items/", views.items, name="agreement-items"),
    path("agreement/people/", views.people, name="agreement-people"),
    path("agreement/people/<int:annotator_id>/", views.person, name="agreement-person"),
    path("agreement/people/<int:first_id>/<int:second_id>/", views.pair, name="agreement-pair"),
    path("agreement/words/", views.words, name="agreement-words"),
    path("agreement/charts/<slug:name>.svg", views.chart, name="agreement-chart"),
    path("agreement/report/", views.report, name="agreement-report"),
    path("agreement/adjudicate/", adjudication_views.queue, name="adjudicate"),
    path("agreement/adjudicate/<int:item_id>/", adjudication_views.adjudicate_item, name="adjudicate-item"),
    path("agreement/rule/", adjudication_views.final_label_rule, name="final-label-rule"),
]
