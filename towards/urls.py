from django.contrib.auth.views import LogoutView, PasswordChangeView
from django.urls import include, path, reverse_lazy

from annotate.projects.views import home, project_list
from towards import views

PROJECT_PAGES = [
    "annotate.projects",
    "annotate.people",
    "annotate.corpus",
    "annotate.files",
    "annotate.labelling",
    "annotate.agreement",
    "classify.training",
    "classify.evidence",
    "classify.errors",
    "classify.results",
    "graph",
]

urlpatterns = [
    path("", home, name="home"),
    path("projects/", project_list, name="projects"),
    path("welcome/<str:token>/", views.welcome, name="welcome"),
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path(
        "password/",
        PasswordChangeView.as_view(template_name="accounts/password.html", success_url=reverse_lazy("home")),
        name="password",
    ),
    *(path("p/<slug:slug>/", include(f"{package}.urls")) for package in PROJECT_PAGES),
]

handler400, handler403, handler404 = views.bad_request, views.forbidden, views.not_found
