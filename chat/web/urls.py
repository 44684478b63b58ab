from chat.web.views import (
    chats,
    compactions,
    composer,
    connections,
    documents,
    files,
    messages,
    pins,
    receipts,
    search,
    tools,
    transfer,
)

urlpatterns = [
    *chats.urlpatterns,
    *compactions.urlpatterns,
    *composer.urlpatterns,
    *connections.urlpatterns,
    *documents.urlpatterns,
    *files.urlpatterns,
    *messages.urlpatterns,
    *pins.urlpatterns,
    *receipts.urlpatterns,
    *search.urlpatterns,
    *tools.urlpatterns,
    *transfer.urlpatterns,
]
