"""A FlexTools module: drafts from a lexiplug server for the senses that lack a definition.

Copy this file into a folder under FlexTools' Modules. It needs only the standard library.
"""

from __future__ import annotations

import hmac
import json
import os
import secrets
import ssl
from collections.abc import Iterator
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import flextoolslib

SERVER = os.environ.get("LEXIPLUG_SERVER") or "http://127.0.0.1:8470"
FIELD = "Draft Definition"

_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")
_PATIENCE_SECONDS = 600

docs = {
    flextoolslib.FTM_Name: "Draft Definitions",
    flextoolslib.FTM_Version: 1,
    flextoolslib.FTM_ModifiesDB: True,
    flextoolslib.FTM_Synopsis: "Drafts a definition for each sense with an example and none yet.",
    flextoolslib.FTM_Help: None,
    flextoolslib.FTM_Description: f"""
Start "lexiplug serve" first. Drafts are listed in the report. If changes are allowed, the best
goes into the sense's custom field "{FIELD}" (single-line text), which you create in FLEx.
Definitions, and drafts already in that field, are never changed.
""",
}


class Stop(Exception):
    """No further request could succeed."""


class Skip(Exception):
    """This example cannot be drafted from."""


def _token(connection: HTTPConnection) -> str:
    """The token that the user set; else their own, if it is their server that has answered."""
    if token := os.environ.get("LEXIPLUG_TOKEN", "").strip():
        return token
    file = Path(os.environ.get("LOCALAPPDATA", ""), "lexiplug", "lexiplug", "server", "token")
    if isinstance(connection, HTTPSConnection) or not (file.is_absolute() and file.is_file()):
        raise Stop("Start `lexiplug serve`, or set LEXIPLUG_TOKEN to the token of a team's server.")
    token = file.read_text("ascii").strip()
    if not _has_token(connection, token):
        raise Stop(
            f"The program at {SERVER} is not your lexiplug server, so nothing was sent to it. "
            "Start `lexiplug serve`, on another port if need be."
        )
    return token


def _has_token(connection: HTTPConnection, token: str) -> bool:
    """While no server runs, anyone's program may hold the port. Only the user's has the token."""
    connection.connect()
    connection.auto_open = 0  # the answer vouches for this connection and no other
    host, port = connection.sock.getpeername()[:2]
    challenge = secrets.token_hex(16)
    connection.request("GET", "/health", headers={"Lexiplug-Challenge": challenge})
    response = connection.getresponse()
    response.read(1 << 16)
    wanted = hmac.new(token.encode(), f"{host} {port} {challenge}".encode(), "sha256").hexdigest()
    return hmac.compare_digest(response.getheader("Lexiplug-Proof", "").encode(), wanted.encode())


def _call(path: str, body: dict[str, Any] | None = None) -> Any:
    """http.client follows no redirect and uses no proxy, so the text goes nowhere else."""
    url = urlsplit(SERVER)
    connection: HTTPConnection
    try:
        if url.scheme == "https":
            trust = ssl.create_default_context(cafile=os.environ.get("LEXIPLUG_CA_FILE") or None)
            connection = HTTPSConnection(url.netloc, timeout=_PATIENCE_SECONDS, context=trust)
        elif url.scheme == "http" and url.hostname in _THIS_MACHINE:
            connection = HTTPConnection(url.netloc, timeout=_PATIENCE_SECONDS)
        else:
            raise Stop(f"{SERVER} must start with https://, or with http:// on this machine.")
        try:
            token = _token(connection)
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            method, content = ("POST", json.dumps(body)) if body else ("GET", None)
            connection.request(method, path, content, headers)
            response = connection.getresponse()
            answer = json.load(response)
        finally:
            connection.close()
    except (OSError, HTTPException, json.JSONDecodeError) as error:
        raise Stop(f"No answer from {SERVER} ({error}). Is `lexiplug serve` running?") from error
    if response.status != 200:
        raise (Skip if response.status in (400, 413, 422) else Stop)(answer["error"]["message"])
    return answer


def _senses(owner: Any) -> Iterator[Any]:
    for sense in owner.SensesOS:
        yield sense
        yield from _senses(sense)


def _drafts(headword: str, examples: list[str], lang: str) -> list[str]:
    """From the first example that gives any."""
    reason = ""
    for example in examples:
        body = {"headword": headword, "context": example, "lang": lang, "priority": "bulk"}
        try:
            answer = _call("/v1/drafts", body)
        except Skip as skip:
            reason = str(skip)
            continue
        if answer["drafts"]:
            return [draft["text"] for draft in answer["drafts"]]
        reason = answer["note"]
    raise Skip(reason)


def _draft_all(project: Any, report: Any, may_modify: bool) -> None:
    # Drafts are in the language of the examples; flexlibs would assume the analysis language.
    writing_system = project.GetDefaultVernacularWS()[0]
    lang = writing_system.partition("-")[0]
    model = _call("/health")["model"]
    if lang not in model["languages"]:
        raise Stop(f"The project's language is '{lang}', which '{model['id']}' does not draft in.")
    field = project.LexiconGetSenseCustomFieldNamed(FIELD)
    if may_modify and not field:
        raise Stop(f"In FLEx, add a single-line custom field named '{FIELD}' to senses.")
    drafted = 0
    report.ProgressStart(project.LexiconNumberOfEntries())
    for number, entry in enumerate(project.LexiconAllEntries()):
        report.ProgressUpdate(number)
        # Not LexiconGetHeadword, which adds the homograph number.
        headword = project.LexiconGetCitationForm(entry) or project.LexiconGetLexemeForm(entry)
        for sense in _senses(entry):
            examples = list(filter(None, map(project.LexiconGetExample, sense.ExamplesOS)))
            if not examples or project.LexiconGetSenseDefinition(sense, writing_system):
                continue
            if field and project.LexiconGetFieldText(sense, field):
                continue
            try:
                drafts = _drafts(headword, examples, lang)
            except Skip as skip:
                report.Warning(f"{headword}: {skip}", project.BuildGotoURL(entry))
                continue
            report.Info(f"{headword}: {' | '.join(drafts)}", project.BuildGotoURL(entry))
            drafted += 1
            if may_modify:
                project.LexiconSetFieldText(sense, field, drafts[0], writing_system)
    report.Info(f"Senses drafted by the model '{model['id']}': {drafted}")


def main(project: Any, report: Any, may_modify: bool) -> None:
    """What FlexTools runs. `may_modify` is false in a preview."""
    try:
        _draft_all(project, report, may_modify)
    except Stop as stop:
        report.Error(str(stop))


FlexToolsModule = flextoolslib.FlexToolsModuleClass(runFunction=main, docs=docs)
