from django.contrib.auth.models import User


def find_owner() -> User | None:
    """Return the site's owner, who is its first superuser."""
    return User.objects.filter(is_superuser=True).order_by("pk").first()
