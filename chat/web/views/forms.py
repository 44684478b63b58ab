from typing import Any

from django import forms
from django.core.validators import ProhibitNullCharactersValidator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from chat.models.conversations import Effort
from chat.runtime.errors import Refusal


class TextField(forms.CharField):
    """Text exactly as typed. A NUL is no reason to refuse it: the model field drops it."""

    widget = forms.Textarea

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, strip=False, **options)
        self.validators.remove(ProhibitNullCharactersValidator())

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class MessageForm(forms.Form):
    text = TextField()
    send_id = forms.UUIDField()
    parent = forms.IntegerField(required=False)


class TitleForm(forms.Form):
    title = TextField()


class InstructionsForm(forms.Form):
    instructions = TextField(label=gettext_lazy("Instructions"), max_length=100_000)


class SettingsForm(InstructionsForm):
    shortens_itself = forms.BooleanField(required=False)
    threshold = forms.IntegerField(label=gettext_lazy("Threshold"))
    thinking_effort = forms.ChoiceField(
        label=gettext_lazy("Thinking effort"), choices=Effort, required=False
    )
    temperature = forms.FloatField(
        label=gettext_lazy("Temperature"), min_value=0, max_value=2, required=False
    )


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    for field in form:
        if field.errors:
            raise Refusal(
                _("%(field)s: %(error)s") % {"field": field.label, "error": field.errors[0]}
            )
    return form.cleaned_data
