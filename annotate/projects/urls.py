from django.urls import path

from annotate.projects import job_views, views

urlpatterns = [
    path("", views.project_home, name="project"),
    path("settings/", views.project_settings, name="project-settings"),
    path("jobs/", job_views.job_list, name="jobs"),
    path("jobs/<int:job_id>/", job_views.job, name="job"),
]
