from chat.views import chats, composer, connections, files, messages, search, tools, transfer

urlpatterns = [
    *chats.urlpatterns,
    *composer.urlpatterns,
    *connections.urlpatterns,
    *files.urlpatterns,
    *messages.urlpatterns,
    *search.urlpatterns,
    *tools.urlpatterns,
    *transfer.urlpatterns,
]
