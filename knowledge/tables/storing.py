"""From the tables that a reader found to rows of the database."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from itertools import count
from pathlib import PurePath

import numpy as np

from knowledge.models import File, Table
from knowledge.tables import values
from knowledge.words import fold

MAX_NAME = 40


def unsaved(file: File, found: values.Table) -> Table:
    columns = (column.replace("\n", " ").split(values.SEPARATOR) for column in found.values)
    return Table(
        file_id=file.pk,
        sheet=found.sheet,
        columns=list(map(asdict, found.columns)),
        rows=len(found.spans),
        omitted=found.omitted,
        header=found.header,
        spans=np.array(found.spans, "<u4").tobytes(),
        words=fold("\n".join(map(" ".join, zip(*columns, strict=True)))),
        cells=found.values,
    )


def replace(file: File, tables: Sequence[Table]) -> None:
    """Make these the file's tables, under names that are free. Call with its base locked."""
    file.tables.only("pk").delete()
    taken = set(Table.objects.filter(file__base=file.base_id).values_list("name", flat=True))
    stem = PurePath(file.name).stem
    several_sheets = len({table.sheet for table in tables}) > 1
    for table in tables:
        base = _identifier(f"{stem[: MAX_NAME // 2]} {table.sheet}" if several_sheets else stem)
        names = (base if n == 1 else f"{base}_{n}" for n in count(1))
        table.name = next(name for name in names if name not in taken)
        taken.add(table.name)
    Table.objects.bulk_create(tables, batch_size=10)


def _identifier(text: str) -> str:
    name = "_".join(re.findall(r"[^\W_]+", fold(text)))[:MAX_NAME]
    return name if name[:1].isalpha() else f"t_{name}".rstrip("_")
