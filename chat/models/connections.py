from django.db import models

from knowledge.fields import JSONField


class Connection(models.Model):
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class LanguageModel(models.Model):
    connection = models.ForeignKey(Connection, models.CASCADE, related_name="language_models")
    name = models.CharField(max_length=200)
    calibration = JSONField(default=dict, editable=False)

    def __str__(self) -> str:
        return self.name
