class Refusal(Exception):
    """An action was not done. The message, for the user, names the cause and the remedy."""
