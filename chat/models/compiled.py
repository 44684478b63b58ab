"""Queries that every turn makes, turned into SQL once.

Django takes several times as long to build a small query as the database takes to answer it.
"""

from collections.abc import Callable, Iterator
from copy import copy
from functools import lru_cache, wraps
from itertools import count
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from django.core.exceptions import EmptyResultSet
from django.db import connections, models
from django.db.models.expressions import ExpressionList

P = ParamSpec("P")
Row = TypeVar("Row")
Shape = type | tuple["Shape", ...]

FIELDS: dict[type, models.Field[Any, Any]] = {
    int: models.BigIntegerField(),
    str: models.TextField(),
    UUID: models.UUIDField(),
}


def compiled(build: Callable[P, models.QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """Makes a function that builds a queryset return its rows, without building it each time.

    A positional argument is an int, a str, a UUID or, for `__in`, a tuple of them. `build` gets a
    stand-in for it, to hand on to the queryset. A keyword argument arrives as it is, and each of
    its values has a statement of its own. `build` must read nothing else that changes.
    """

    @lru_cache(maxsize=128)
    def statement(shapes: tuple[Shape, ...], choices: tuple[tuple[str, Any], ...]) -> Statement:
        indexes = count()
        return Statement(build(*(_stand_in(shape, indexes) for shape in shapes), **dict(choices)))

    @wraps(build)
    def rows(*values: P.args, **choices: P.kwargs) -> list[Row]:
        return statement(_shape(values), tuple(choices.items())).rows(list(_flat(values)))

    return rows


class Parameter(models.Expression):
    def __init__(self, index: int, output_field: models.Field[Any, Any]) -> None:
        super().__init__(output_field)
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Statement:
    def __init__(self, queryset: models.QuerySet[Any, Any]) -> None:
        self.queryset = queryset
        self.compiler = queryset.query.get_compiler(queryset.db)
        try:
            self.sql, self.params = self.compiler.as_sql()
        except EmptyResultSet:
            self.sql, self.params = "", ()
        converters = self.compiler.get_converters([column for column, *_ in self.compiler.select])
        vars(self.compiler).update(get_converters=lambda columns: converters)

    def rows(self, values: list[Any]) -> list[Any]:
        if not (found := self._fetch(values)):
            return []
        # Django makes the objects, as if it had run the query itself.
        compiler, queryset = copy(self.compiler), self.queryset.all()
        vars(compiler).update(execute_sql=lambda *args, **options: [found])
        vars(queryset.query).update(get_compiler=lambda using: compiler)
        return list(queryset)

    def _fetch(self, values: list[Any]) -> list[tuple[Any, ...]]:
        if not self.sql:
            return []
        connection = connections[self.compiler.using]
        params = [
            each.output_field.get_db_prep_value(values[each.index], connection)
            if isinstance(each, Parameter)
            else each
            for each in self.params
        ]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, params)
            return list(cursor.fetchall())


def _shape(value: Any) -> Any:
    return tuple(map(_shape, value)) if isinstance(value, tuple) else type(value)


def _stand_in(shape: Shape, indexes: Iterator[int]) -> Any:
    if isinstance(shape, tuple):
        return ExpressionList(*(_stand_in(each, indexes) for each in shape)) if shape else ()
    return Parameter(next(indexes), FIELDS[shape])


def _flat(values: tuple[Any, ...]) -> Iterator[Any]:
    for value in values:
        yield from _flat(value) if isinstance(value, tuple) else [value]
