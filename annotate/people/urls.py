from django.urls import path

from annotate.people import views

urlpatterns = [
    path("people/", views.people, name="people"),
    path("people/<int:membership_id>/", views.member, name="member"),
    path("people/invitations/<int:invitation_id>/", views.withdraw_invitation, name="withdraw-invitation"),
]
