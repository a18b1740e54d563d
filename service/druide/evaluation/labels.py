"""Label files: CSV as editors and spreadsheets save it."""

import csv
import io
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from druide.errors import DruideError

Row = TypeVar("Row", bound=BaseModel)


def read_labels(path: Path, kind: type[Row]) -> list[Row]:
    """One `kind` a row. Columns are found by name; others are ignored, and so are blank lines."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DruideError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise DruideError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None

    separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise DruideError(f"{path}, line {reader.line_num}: {error}.") from None
    rows = [(line, cells) for line, cells in rows if any(cells)]
    if len(rows) < 2:
        raise DruideError(f"{path} holds no labels: it needs a header line, then one row each.")
    header = [name.lower() for name in rows[0][1]]
    _check_header(path, header, kind)
    return [_read_row(f"{path}, line {line}", header, cells, kind) for line, cells in rows[1:]]


def _check_header(path: Path, header: list[str], kind: type[BaseModel]) -> None:
    for name, field in kind.model_fields.items():
        if header.count(name) > 1:
            raise DruideError(f"{path} has more than one column named '{name}'.")
        if field.is_required() and name not in header:
            raise DruideError(
                f"{path} has no column '{name}'. Its first line must name the columns, "
                f"with commas between them: {','.join(kind.model_fields)}."
            )


def _read_row(place: str, header: list[str], cells: list[str], kind: type[Row]) -> Row:
    if len(cells) < len(header) or any(cells[len(header) :]):
        raise DruideError(f"{place}: {len(cells)} values under {len(header)} columns.")
    try:
        return kind.model_validate({k: v for k, v in zip(header, cells, strict=False) if v})
    except ValidationError as error:
        fault = error.errors()[0]
        raise DruideError(f"{place}, column '{fault['loc'][0]}': {fault['msg']}.") from None
