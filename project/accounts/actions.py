from django.contrib.auth.models import User


def owner() -> User:
    """The first superuser. A new one has no password, and signs in by link."""
    found = User.objects.filter(is_superuser=True).order_by("pk").first()
    return found or User.objects.create_superuser("owner")
