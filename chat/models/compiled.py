"""Queries that every turn makes, turned into SQL once.

Django takes several times as long to build a small query as the database takes to answer it.
This leans on the ORM's private compiler, which is one reason why Django has an upper bound.
"""

import inspect
from collections.abc import Callable, Iterator
from copy import copy
from functools import lru_cache
from itertools import count
from typing import Any, Generic, ParamSpec, TypeVar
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


class compiled(Generic[P, Row]):
    """Make a function that builds a queryset return its rows, without building it each time.

    A positional argument is an int, a str, a UUID or, for `__in`, a tuple of them. `build` gets a
    stand-in for it, to hand on to the queryset. A keyword argument arrives as it is, and each of
    its values has a statement of its own. `build` must read nothing else that changes.
    """

    def __init__(self, build: Callable[P, models.QuerySet[Any, Row]]) -> None:
        self.build = build
        self._statement = lru_cache(maxsize=128)(self._compile)

    def __call__(self, *values: P.args, **choices: P.kwargs) -> list[Row]:
        return self._statement(_shape(values), tuple(choices.items())).rows(list(_flat(values)))

    def first(self, *values: P.args, **choices: P.kwargs) -> Row | None:
        return next(iter(self(*values, **choices)), None)

    def _compile(self, shapes: tuple[Shape, ...], choices: Any) -> "Statement":
        indexes = count()
        stand_ins: Any = [_stand_in(shape, indexes) for shape in shapes]
        one, another = (Statement(self.build(*stand_ins, **dict(choices))) for _ in range(2))
        if (one.sql, one.params) != (another.sql, another.params):
            raise TypeError("A compiled query reads something that changes, such as the time.")
        return one


class Parameter(models.Expression):
    """Stands in for an argument while the SQL is made."""

    def __init__(self, index: int, output_field: models.Field[Any, Any]) -> None:
        super().__init__(output_field)
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]

    def __bool__(self) -> bool:
        _refuse_unless_django_asks()
        return True

    def __eq__(self, other: object) -> bool:
        if type(other) in FIELDS:
            _refuse_unless_django_asks()
        return super().__eq__(other)

    def __hash__(self) -> int:
        return self.index

    def __str__(self) -> str:
        _refuse_unless_django_asks()
        return repr(self)


def _refuse_unless_django_asks() -> None:
    """Raise if a stand-in is used as a value, which would fix one outcome for all calls."""
    frame: Any = inspect.currentframe()
    if not frame.f_back.f_back.f_globals["__name__"].startswith("django."):
        raise TypeError(
            "A compiled query can only hand a positional argument on to its queryset. "
            "To test or format one, pass it by keyword."
        )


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
    if shape not in FIELDS:
        raise TypeError(f"A compiled query takes no positional {shape.__name__}.")
    return Parameter(next(indexes), FIELDS[shape])


def _flat(values: tuple[Any, ...]) -> Iterator[Any]:
    for value in values:
        yield from _flat(value) if isinstance(value, tuple) else [value]
