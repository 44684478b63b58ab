from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from chat.replies import receipts
from chat.web.views.access import own_message


@require_safe
def receipt(request: HttpRequest, id: int) -> HttpResponse:
    reply = own_message(request, id)
    sections = receipts.rebuild(reply)
    context = {"reply": reply, "sections": sections, "total": sum(s.tokens for s in sections)}
    return render(request, "chat/compaction/receipt.html", context)


urlpatterns = [path("messages/<int:id>/request/", receipt, name="receipt")]
