"""JSON Lines in and out, for `kkini compile`. docs/compiler.md gives the format."""

import codecs
import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import date
from typing import IO, Any

from compiler.catalogue import LANGUAGES, Language
from compiler.checkin import CHECKIN_FIELDS, read_checkin
from compiler.digests import Json, digest
from compiler.fields import FIELDS
from compiler.issues import Issue
from compiler.questions import render
from compiler.reconcile import VISIBLE_ISSUES, Context, policy_digest, reconcile

MAX_LINE_BYTES = 1 << 20
YEARS = range(1900, 3000)


class Invalid(Exception):
    """A line that cannot be compiled. The message names the cause."""


def compile_lines(file: IO[bytes]) -> Iterator[Json]:
    for number, line in enumerate(_lines(file), 1):
        request: Json = {}
        try:
            if line.strip():
                request = _request(line)
                yield {"id": request.get("id"), **compile_request(request)}
        except Invalid as invalid:
            yield {"id": request.get("id"), "error": f"line {number}: {invalid}"}
        if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    """Of a line over the limit, only enough to show that it is."""
    while line := file.readline(MAX_LINE_BYTES + 1):
        rest = line
        while len(rest) > MAX_LINE_BYTES and not rest.endswith(b"\n"):
            rest = file.readline(MAX_LINE_BYTES + 1)
        yield line.removeprefix(codecs.BOM_UTF8) if len(line) <= MAX_LINE_BYTES else line


def _request(line: bytes) -> Json:
    if len(line) > MAX_LINE_BYTES:
        raise Invalid(f"longer than the limit of {MAX_LINE_BYTES:,} bytes")
    try:
        request = json.loads(line.decode(), parse_constant=str, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError:
        raise Invalid("not UTF-8 text; save the file as UTF-8") from None
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deep")
        raise Invalid(f"not JSON ({cause}); give one object a line, ended by LF or CRLF") from None
    if not isinstance(request, dict):
        raise Invalid("not a JSON object")
    return request


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    """JSON lets a later key replace an earlier one, which could drop an allergy."""
    found: Json = {}
    for key, value in pairs:
        if key in found:
            raise Invalid(f"{key!r} is given twice")
        found[key] = value
    return found


def compile_request(request: Json) -> Json:
    language = request.get("language")
    if language not in LANGUAGES:
        raise Invalid(f"language must be one of {', '.join(LANGUAGES)}")
    today = _date(request, "reference_date")
    if ("answers" in request) == ("checkin" in request):
        raise Invalid("give either answers or checkin")
    if "checkin" in request:
        return _checkin(request, language, today)
    starts = _date(request, "planned_starts_on") if request.get("planned_starts_on") else today
    verdict = reconcile(_answers(request["answers"]), Context(language, today, starts))
    record = verdict.record
    return {
        **{key: record[key] for key in ("canonical", "missing")},
        "issues": [_asked(issue, language) for issue in verdict.issues],
        **{key: record[key] for key in ("visible", "holds", "reviews")},
        "digest": verdict.digest,
    }


def _answers(answers: object) -> dict[str, str]:
    if not isinstance(answers, dict):
        raise Invalid("answers must be an object of field names and texts")
    for field, text in answers.items():
        if field not in FIELDS:
            raise Invalid(f"{field!r} is not a field; the fields are {', '.join(FIELDS)}")
        if not isinstance(text, str):
            raise Invalid(f"the answer to {field} must be text, in quotes")
    return answers


def _checkin(request: Json, language: Language, today: date) -> Json:
    if not isinstance(request["checkin"], str):
        raise Invalid("checkin must be text, in quotes")
    checkin = read_checkin(request["checkin"], language=language, today=today)
    answered = {*checkin.values, *(issue.field for issue in checkin.issues)}
    result = {
        "canonical": checkin.values,
        "day": str(checkin.day),
        "missing": [field for field in CHECKIN_FIELDS if field not in answered],
        "issues": [_asked(issue, language) for issue in checkin.issues],
        "visible": [issue.id for issue in checkin.issues[:VISIBLE_ISSUES]],
        "holds": [],
        "reviews": [],
    }
    return {**result, "digest": digest({**result, "policy_digest": policy_digest()})}


def _asked(issue: Issue, language: Language) -> Json:
    row = {key: value for key, value in asdict(issue).items() if key != "checkin"}
    return {**row, "question": render(issue, language).text}


def _date(request: Json, key: str) -> date:
    try:
        day = date.fromisoformat(request[key])
    except (KeyError, TypeError, ValueError):
        raise Invalid(f"{key} must be a date such as 2026-08-18") from None
    if day.year not in YEARS:
        raise Invalid(f"{key} must be between the years {YEARS[0]} and {YEARS[-1]}")
    return day
