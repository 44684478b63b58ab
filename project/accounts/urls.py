from django.urls import path

from project.accounts.views import entry, people

urlpatterns = [
    path("sign-in/", entry.SignIn.as_view(), name="sign-in"),
    path("sign-out/", entry.sign_out, name="sign-out"),
    path("enter/", entry.enter, name="enter"),
    path("join/<token>/", entry.join, name="join"),
    path("reset/<uidb64>/<token>/", entry.Reset.as_view(), name="reset"),
    path("password/", entry.password, name="password"),
    path("people/", people.people, name="people"),
    path("people/<int:person>/reset-link/", people.reset_link, name="reset-link"),
    path("people/<int:person>/deactivate/", people.deactivate, name="deactivate"),
    path("people/<int:person>/reactivate/", people.reactivate, name="reactivate"),
    path("people/<int:person>/erase/", people.erase, name="erase-person"),
    path("invitations/", people.invite, name="invite"),
    path("invitations/<uuid:invitation>/withdraw/", people.withdraw, name="withdraw-invitation"),
]
