"""From a stored question to a finished reply."""
