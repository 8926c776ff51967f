"""Requests and results as JSON objects: the rows that commands print, and the server's bodies.

A record is flat: the usage's fields, then the rest of the dataclass's. A field added to `Request`,
`Result` or `Draft` reaches every interface with no change here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from ..usage import Usage
from .types import Request, Result

Record = dict[str, Any]


def result_record(result: Result) -> Record:
    """The row of `lexiplug define --format jsonl`, and the answer of `POST /v1/drafts`."""
    record = _flat(Result, result)
    return record | {
        "reference": record["reference"] and _flat_sense(record["reference"]),
        "senses": [_flat_sense(each) for each in record["senses"]],
    }


def result_from(record: Mapping[str, Any], usage: Usage) -> Result:
    """The result that a record holds for `usage`. Raises `ValueError` if it holds none."""
    reference = record.get("reference")
    nested = {
        "usage": usage,
        "reference": reference and _nested_sense(reference),
        "senses": [_nested_sense(each) for each in record.get("senses", ())],
    }
    return _built(Result, {**record, **nested})


def request_record(request: Request) -> Record:
    """The body of `POST /v1/drafts`."""
    evidence = [{"context": usage.context, "span": usage.span} for usage in request.evidence]
    return _flat(Request, request) | {
        "evidence": evidence,
        "vocabulary": sorted(request.vocabulary),
    }


def request_from(record: Mapping[str, Any], usages: Sequence[Usage]) -> Request:
    """The request in a record, given the usages found in its sentence and in its evidence."""
    return _built(Request, {**record, "usage": usages[0], "evidence": usages[1:]})


def _flat(kind: type, value: object) -> Record:
    record: Record = _adapter(kind).dump_python(value, warnings=False)
    usage: Record = record.pop("usage")
    return usage | record


def _flat_sense(scored: Record) -> Record:
    return {**scored["sense"], "score": scored["score"]}


def _nested_sense(record: Mapping[str, Any]) -> Record:
    return {"sense": record, "score": record.get("score")}


def _built(kind: type, record: Record) -> Any:
    own = {field.name: record[field.name] for field in fields(kind) if field.name in record}
    return _adapter(kind).validate_python(own)


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
