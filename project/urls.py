from django.contrib import admin
from django.urls import include, path

from project.server import failures, health

handler500 = failures.view

urlpatterns = [
    path("", include("chat.web.urls")),
    path("accounts/", include("project.accounts.urls")),
    path("admin/", admin.site.urls),
    path("health/", health.view, name="health"),
]
