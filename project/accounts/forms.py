from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        """Return the name as it is stored, so that case matters neither here nor to the lockout."""
        typed: str = self.cleaned_data["username"]
        # Compared here, since SQLite ignores the case of unaccented letters only.
        names = User.objects.values_list("username", flat=True)
        alike = [name for name in names if name.casefold() == typed.casefold()]
        return alike[0] if len(alike) == 1 else typed
