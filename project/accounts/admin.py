from django.contrib import admin
from django.contrib.auth import admin as auth_admin  # noqa: F401  (it registers the two below)
from django.contrib.auth.models import Group, User

# Accounts are managed on the People page, which also ends sockets and erases thoroughly.
admin.site.unregister([Group, User])
