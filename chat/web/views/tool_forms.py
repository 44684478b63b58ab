import re
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from chat.models import ToolServer
from chat.tools.addresses import split_command

SECRET = re.compile(r"\s*([A-Za-z_][A-Za-z0-9_-]*)\s*[=:]\s*+(.*\S|)\s*")
VERBATIM = {"spellcheck": "false", "autocapitalize": "off", "autocomplete": "off"}


class ServerForm(forms.ModelForm[ToolServer]):
    address = forms.CharField(
        label=_("Command or address"),
        help_text=_(
            "A command that starts the server on this machine, or its http(s) address. "
            "A command can do whatever Longthread’s own account can."
        ),
        max_length=2_000,
        widget=forms.TextInput({"placeholder": "uvx mcp-server-time", **VERBATIM}),
    )
    new_secrets = forms.CharField(
        label=_("Secrets"),
        help_text=_(
            "One a line: NAME=value for a command’s environment, Name: value for an address’s "
            "headers. They are stored encrypted and never shown again."
        ),
        required=False,
        widget=forms.Textarea({"rows": 2, **VERBATIM}),
    )
    keep_secrets = forms.BooleanField(required=False, initial=True)
    timeout = forms.IntegerField(
        label=_("Seconds to wait for a call"), min_value=1, max_value=3_600, initial=60
    )

    field_order = ["name", "address", "new_secrets", "keep_secrets", "timeout"]

    class Meta:
        model = ToolServer
        fields = ["name", "timeout"]
        labels = {"name": _("Name")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.initial["address"] = self.instance.address
        self.secret_names = list(self.instance.secrets)

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        try:
            if not _is_url(address):
                split_command(address)
        except ValueError:
            raise forms.ValidationError(
                gettext("A quotation mark is left open, or the command ends in a backslash.")
            ) from None
        return address

    def clean_new_secrets(self) -> dict[str, str]:
        secrets = {}
        for number, line in enumerate(self.cleaned_data["new_secrets"].splitlines(), 1):
            if match := SECRET.fullmatch(line):
                secrets[match[1]] = match[2]
            elif line.strip():
                message = gettext("Line %(number)d is neither NAME=value nor Name: value.")
                raise forms.ValidationError(message, params={"number": number})
        return secrets

    def clean(self) -> None:
        if self.errors:
            return
        address, new = self.cleaned_data["address"], self.cleaned_data["new_secrets"]
        kept = self.instance.secrets if self.cleaned_data["keep_secrets"] else {}
        if address != self.instance.address and kept.keys() - new.keys():
            raise forms.ValidationError(
                gettext(
                    "Saved secrets go only to the server that they were saved for. "
                    "Enter them again, or do not keep them."
                )
            )
        self.instance.url, self.instance.command = (
            (address, "") if _is_url(address) else ("", address)
        )
        self.instance.secrets = kept | new


def _is_url(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))
