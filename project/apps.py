from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "project"

    def ready(self) -> None:
        # Not in __init__.py, as is usual, so that `longthread --help` loads neither library.
        from project.celery import app

        app.set_default()
