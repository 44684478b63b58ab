"""What a request holds and how a chat is shortened: pure functions over frozen values."""
