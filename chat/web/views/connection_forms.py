import re
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from chat.models import Connection, LanguageModel

HEADER = re.compile(r"\s*([A-Za-z0-9_-]+)\s*:\s*([!-~](?:[ -~]*[!-~])?)\s*")
OWN_HEADERS = {"connection", "content-length", "content-type", "transfer-encoding"}


class ConnectionForm(forms.ModelForm[Connection]):
    key = forms.CharField(
        label=_("API key"),
        required=False,
        max_length=4000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
        validators=[
            RegexValidator(r"^[!-~]*\Z", _("A key has no spaces or accents. Copy it again."))
        ],
        help_text=_("Stored encrypted, and never shown again. A local server may need none."),
    )
    forget_key = forms.BooleanField(label=_("Remove the stored key"), required=False)
    headers = forms.CharField(
        label=_("Extra headers"),
        required=False,
        max_length=8000,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false", "autocomplete": "off"}),
        help_text=_("Seldom needed. One a line, as Name: value. They are stored like the key."),
    )
    forget_headers = forms.BooleanField(label=_("Remove the stored headers"), required=False)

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
        if names := ", ".join(self.instance.headers):
            stored = _("These are stored: %(names)s. Leave this empty to keep them.")
            self.fields["headers"].help_text = stored % {"names": names}
        else:
            del self.fields["forget_headers"]

    def clean_url(self) -> str:
        url: str = (
            self.cleaned_data["url"]
            .rstrip("/")
            .removesuffix("/chat/completions")
            .removesuffix("/responses")
        )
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

    def clean_headers(self) -> dict[str, str]:
        headers = {}
        for number, line in enumerate(self.cleaned_data["headers"].splitlines(), 1):
            if (match := HEADER.fullmatch(line)) and match[1].lower() not in OWN_HEADERS:
                headers[match[1]] = match[2]
            elif line.strip():
                message = _("Line %(number)d is no header that can be added. Write Name: value.")
                raise forms.ValidationError(message, params={"number": number})
        return headers

    def clean(self) -> None:
        """Keep stored secrets only for their own address, or they could be sent anywhere."""
        given = self.cleaned_data
        again = {
            "key": _("Enter the key again, since the address has changed."),
            "headers": _("Enter the headers again, since the address has changed."),
        }
        for name, message in again.items():
            if given.get(name) or given.get(f"forget_{name}"):
                setattr(self.instance, name, given.get(name, ""))
            elif getattr(self.instance, name) and given.get("url") not in (None, self.instance.url):
                self.add_error(name, message)


class NewModelForm(forms.Form):
    name = forms.CharField(max_length=200)
    confirmed = forms.CharField(required=False)  # the unlisted name that the owner was asked about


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
                "and at most 8,192, with more for a model that thinks."
            ),
        }
