"""What the chat page shows, for the views and the socket alike."""
