"""Views, the socket, and what both render."""
