import json

import numpy as np
from django.db import models
from numpy.typing import NDArray

from knowledge.fields import JSONField, TextField
from knowledge.models.files import File

COLUMNS_DESCRIBED = 60


class TableQuerySet(models.QuerySet["Table"]):
    def outlines(self) -> "TableQuerySet":
        return self.defer("spans", "words", "cells")


class Table(models.Model):
    """A table in a CSV file or a sheet."""

    file = models.ForeignKey(File, models.CASCADE, related_name="tables")
    name = TextField(help_text="In SQL. No other table of the chat has it.")
    sheet = TextField(blank=True)
    columns = JSONField(help_text="The name, SQL type and note of each.")
    rows = models.PositiveIntegerField()
    omitted = models.PositiveIntegerField(help_text="Rows of totals or notes, which SQL lacks.")
    header = JSONField(help_text="[start, end] in the file's text.")
    spans = models.BinaryField(help_text="The start and end of each row, in 32 bits.")
    words = TextField(help_text="A line for each row, without case or accents.")
    cells = JSONField(help_text="Each column's values, in one string.")

    objects = TableQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def row_spans(self) -> NDArray[np.uint32]:
        return np.frombuffer(self.spans, "<u4").reshape(-1, 2)

    def describe(self, most: int = COLUMNS_DESCRIBED) -> str:
        """Tell the model its size, and the names and types of the first `most` columns."""
        columns = [
            f"{_quoted(each['name'])} {each['type'].partition('(')[0]}"
            + (f" ({each['note']})" if each["note"] else "")
            for each in self.columns[:most]
        ]
        if self.columns[most:]:
            columns.append(f"and {len(self.columns) - most} more")
        sheet = f" in sheet {_quoted(self.sheet)}" if self.sheet else ""
        omitted = f", without {self.omitted} of totals or notes" if self.omitted else ""
        return (
            f"Table {_quoted(self.name)}{sheet}, {self.rows} rows{omitted}: {', '.join(columns)}."
        )


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)
