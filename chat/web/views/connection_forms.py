from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from chat.models import Connection, LanguageModel


class ConnectionForm(forms.ModelForm[Connection]):
    key = forms.CharField(
        label=_("API key"),
        required=False,
        max_length=4000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[
            RegexValidator(r"^[!-~]*\Z", _("A key has no spaces or accents. Copy it again."))
        ],
        help_text=_("Stored encrypted, and never shown again. A local server may need none."),
    )
    forget_key = forms.BooleanField(label=_("Remove the stored key"), required=False)

    class Meta:
        model = Connection
        fields = ["name", "url"]
        labels = {"name": _("Name"), "url": _("Address")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["url"].required = True
        if self.instance.key:
            self.fields["key"].help_text = _("A key is stored. Leave this empty to keep it.")
        else:
            del self.fields["forget_key"]

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"].rstrip("/").removesuffix("/chat/completions")
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or any(character in url for character in "@?# ") or "RESOURCE" in url:
            raise forms.ValidationError(
                _("Enter your server’s address with no key in it, like http://localhost:8080/v1.")
            )
        return url

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("key") or given.get("forget_key"):
            self.instance.key = given.get("key", "")
        elif self.instance.key and given.get("url", self.instance.url) != self.instance.url:
            # Or anyone at the owner's browser could have the key sent to a server of theirs.
            self.add_error("key", _("Enter the key again, since the address has changed."))


class NewModelForm(forms.Form):
    name = forms.CharField(max_length=200)


class ModelForm(forms.ModelForm[LanguageModel]):
    class Meta:
        model = LanguageModel
        fields = ["window_override", "reply_allowance", "uses_tools", "sees_images"]
        labels = {
            "window_override": _("Window, in tokens"),
            "reply_allowance": _("Reply allowance, in tokens"),
            "uses_tools": _("Offer it tools"),
            "sees_images": _("Send it images"),
        }
        help_texts = {
            "window_override": _("Leave it empty unless the window above is wrong."),
            "reply_allowance": _(
                "The longest reply, up to half the window. If empty, a quarter of the window "
                "and at most 8,192."
            ),
        }
