"""Real servers and their users, for the fault run and the load run."""
