from django.contrib.auth.views import LogoutView, PasswordChangeView, PasswordResetConfirmView
from django.urls import include, path, reverse_lazy
from django.views.generic import RedirectView

from annotate.people.views import invitation
from annotate.projects.views import home, project_list
from towards import problems
from towards.accounts import views
from towards.api import reference_views, token_views
from towards.health import health

PROJECT_PAGES = [
    "annotate.projects",
    "annotate.people",
    "annotate.corpus",
    "annotate.files",
    "annotate.labelling",
    "annotate.agreement",
    "classify.training",
    "classify.active",
    "classify.evidence",
    "classify.errors",
    "classify.results",
    "classify.words",
    "graph",
]

urlpatterns = [
    path("", home, name="home"),
    path("projects/", project_list, name="projects"),
    path("welcome/<str:token>/", views.welcome, name="welcome"),
    path("join/<str:token>/", invitation, name="invitation"),
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("health/", health, name="health"),
    path("accounts/", views.accounts, name="accounts"),
    path(
        "password/<str:uidb64>/<str:token>/",
        PasswordResetConfirmView.as_view(
            template_name="accounts/password.html", success_url=reverse_lazy("home"), post_reset_login=True
        ),
        name="password-reset",
    ),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path(
        "password/",
        PasswordChangeView.as_view(template_name="accounts/password.html", success_url=reverse_lazy("home")),
        name="password",
    ),
    path("tokens/", token_views.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", token_views.revoke, name="revoke-token"),
    # The API itself has a URLconf of its own: see towards/api/routing.py.
    path("api/", RedirectView.as_view(pattern_name="api-docs"), name="api"),
    path("api/docs/", reference_views.overview, name="api-docs"),
    path("api/docs/<slug:name>/", reference_views.subject, name="api-subject"),
    *(path("p/<slug:slug>/", include(f"{package}.urls")) for package in PROJECT_PAGES),
]

handler400, handler403 = problems.bad_request, problems.forbidden
handler404, handler500 = problems.not_found, problems.server_error
