from django.urls import path

from classify.results import views

urlpatterns = [
    path("results/", views.overview, name="results"),
    path("results/target/", views.target, name="results-target"),
    path("results/typical/", views.typical, name="results-typical"),
    path("results/tweets/", views.tweet_list, name="results-tweets"),
    path("results/chart/", views.chart, name="results-chart"),
    path("results/table/", views.table, name="results-table"),
    path("results/report/", views.report, name="results-report"),
    path("results/find/", views.find, name="results-find"),
    path("results/draw/", views.draw, name="results-draw"),
]
