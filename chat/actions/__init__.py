"""What a user asks for. Views, commands and the admin share these."""
