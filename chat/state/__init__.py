"""Where a chat stands, read from the database into the values of `chat.context`."""
