from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from project.accounts import views

urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(next_page="sign-in"), name="sign-out"),
    path("enter/", views.enter, name="enter"),
]
