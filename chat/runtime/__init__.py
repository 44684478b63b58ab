"""What every layer runs on: the event loop, its threads, Celery tasks, events and errors."""
