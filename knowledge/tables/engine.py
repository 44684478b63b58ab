"""Runs one SELECT on tables held in memory. It is called in the child process only."""

import csv
from collections.abc import Mapping, Sequence
from decimal import Decimal
from io import StringIO
from typing import Any

import duckdb

from knowledge.tables.values import SEPARATOR

MAX_ROWS = 1_000
MAX_CHARACTERS = 1_000_000
SETTINGS: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "memory_limit": "1GB",
    "threads": 1,
    # A model cannot know how a file capitalises what the user asks about.
    "default_collation": "nocase",
}


def run(sql: str, tables: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """Return {"rows": CSV} or {"error": cause}. Each table has a name, columns and values."""
    try:
        with duckdb.connect(config=SETTINGS) as database:
            statements = database.extract_statements(sql)
            if [each.type for each in statements] != [duckdb.StatementType.SELECT]:
                return {"error": "give exactly one SELECT statement."}
            for table in tables:
                _load(database, **table)
            database.execute("SET lock_configuration = true")
            database.execute(sql)
            return {"rows": _csv(database)}
    except duckdb.Error as error:
        return {"error": str(error)[:1000]}


def _load(
    database: duckdb.DuckDBPyConnection, name: str, columns: list[dict[str, str]], values: list[str]
) -> None:
    split = (f"unnest(string_split(?, '{SEPARATOR}')) c{n}" for n in range(len(columns)))
    cast = (
        f"CAST(nullif(c{n}, '') AS {column['type']}) {_identifier(column['name'])}"
        for n, column in enumerate(columns)
    )
    select = f"SELECT {', '.join(cast)} FROM (SELECT {', '.join(split)})"
    database.execute(f"CREATE TABLE {_identifier(name)} AS {select}", values)


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _csv(result: duckdb.DuckDBPyConnection) -> str:
    output = StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(name for name, *_ in result.description)
    rows = result.fetchmany(MAX_ROWS + 1)
    for number, row in enumerate(rows):
        if number == MAX_ROWS or output.tell() > MAX_CHARACTERS:
            return f"{output.getvalue()}[Only the first {number} rows of the result are shown.]"
        writer.writerow(map(_written, row))
    return output.getvalue() if rows else f"{output.getvalue()}[No rows.]"


def _written(value: object) -> str:
    match value:
        case None:
            return "NULL"
        case float():
            return f"{value:.15g}"
        case Decimal():
            return f"{value:f}"
    return str(value)[:MAX_CHARACTERS]
