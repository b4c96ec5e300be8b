"""The queries of saving, claiming and submitting, compiled once.

Building a query takes longer than running it, and on SQLite every other writer waits meanwhile.
"""

from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, models
from django.db.backends.utils import CursorWrapper
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]

Row = TypeVar("Row", bound=models.Model)


class Slot(models.Expression):
    """Stands in a filter for the argument of this name."""

    def __init__(self, name: str, output_field: models.Field) -> None:
        super().__init__(output_field)
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


ID = Slot("id", models.BigIntegerField())


def preparing_cursor() -> CursorWrapper:
    """On it, PostgreSQL plans a statement once for each connection. SQLite always does."""
    cursor = connection.cursor()
    if connection.vendor == "postgresql":
        from psycopg import Cursor  # Slow to import, and SQLite needs none of it.

        cursor.cursor = Cursor(connection.connection)  # Django's binds on the client.
    return cursor


class _Plan(NamedTuple):
    compiler: Any
    sql: str
    params: tuple[Any, ...]
    converters: dict[int, Any]
    names: list[str]
    related: list[Any]


class Prepared(Generic[Row]):
    """A queryset that finds a row by a unique key. It may use `only` and `select_related`.

    For any other search, the plan that PostgreSQL makes without the values may read a whole table.
    """

    def __init__(self, queryset: models.QuerySet[Row]) -> None:
        self._queryset = queryset

    def get(self, **arguments: Any) -> Row:
        if (found := self.first(**arguments)) is None:
            raise self._queryset.model.DoesNotExist  # type: ignore[attr-defined]
        return found

    def first(self, **arguments: Any) -> Row | None:
        plan = self._plan
        params = [
            each.output_field.get_db_prep_value(arguments[each.name], connection)
            if isinstance(each, Slot)
            else each
            for each in plan.params
        ]
        with preparing_cursor() as cursor:
            cursor.execute(plan.sql, params)
            rows = cursor.fetchall()
        for row in plan.compiler.apply_converters(rows, plan.converters):
            own = row[: len(plan.names)]
            found = self._queryset.model.from_db(DEFAULT_DB_ALIAS, plan.names, own)
            for populator in plan.related:
                populator.populate(row, found)
            return found
        return None

    @cached_property
    def _plan(self) -> _Plan:
        """The steps of Django's `ModelIterable` that are the same for any arguments."""
        compiler: Any = self._queryset.query.chain().get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        columns = [column for column, _, _ in compiler.select]
        return _Plan(
            compiler,
            sql,
            params,
            compiler.get_converters(columns),
            [columns[index].target.attname for index in compiler.klass_info["select_fields"]],
            get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS),
        )
