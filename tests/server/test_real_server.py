"""`lexiplug serve` as a process, with the real `compact` model."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import httpx
import openai
import pytest
from lxml import etree

from lexiplug import Dictionary

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples"
SHOP = "She ran the shop for years."
LIFT = f"""<?xml version="1.0" encoding="UTF-8"?>
<lift version="0.13" producer="FLEx">
<entry id="run_1" guid="6d3c1f0e-8a52-4c1b-9d77-0a1b2c3d4e5f" dateModified="2020-01-01T00:00:00Z">
<lexical-unit><form lang="en"><text>run</text></form></lexical-unit>
<trait name="morph-type" value="stem"/>
<sense id="s-1">
<gloss lang="fr"><text>diriger</text></gloss>
<example><form lang="en"><text>{SHOP}</text></form></example>
<field type="checked"><form lang="en"><text>in 2019</text></form></field>
</sense>
<sense id="s-2">
<definition><form lang="en"><text>to go fast on foot</text></form></definition>
<example><form lang="en"><text>He ran home.</text></form></example>
</sense>
<sense id="s-3"><gloss lang="fr"><text>couler</text></gloss></sense>
</entry>
</lift>
"""


@pytest.fixture(scope="module")
def process(tmp_path_factory):
    home = tmp_path_factory.mktemp("server")
    settings = {name: value for name, value in os.environ.items() if "LEXIPLUG" not in name}
    command = [sys.executable, "-m", "lexiplug", "serve", "--model", "compact", "--port", "0"]
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(
            command,
            env=settings | {"XDG_STATE_HOME": str(home)},
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as child,
    ):
        try:
            announcement = child.stdout.readline()
            assert announcement, (home / "log").read_text()
            token_file = Path((home / "log").read_text().partition("Token file: ")[2].strip())
            token = token_file.read_text().strip()
            yield SimpleNamespace(url=announcement.split()[-1], home=home, token=token)
        finally:
            child.terminate()
        printed = announcement + child.communicate()[0] + (home / "log").read_text()
    assert child.returncode == 0
    assert not list(token_file.parent.glob(f"{child.pid}-*.json"))
    assert not any(secret in printed for secret in (token, "shop", "Traceback"))


@pytest.fixture
def real(process, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(process.home))
    headers = {"Authorization": f"Bearer {process.token}"}
    with httpx.Client(base_url=process.url, headers=headers, trust_env=False) as http:
        yield SimpleNamespace(
            **vars(process), http=http, finished=lambda: http.get("/health").json()["finished"]
        )


def test_a_lone_request_gives_the_same_drafts_either_way(real, cli):
    arguments = ("define", "run", SHOP, "--model", "compact", "--format", "jsonl")
    before = real.finished()
    alone, served = cli(*arguments, "--server", "none"), cli(*arguments)
    assert real.finished() == before + 1
    assert served.stdout == alone.stdout
    best = json.loads(served.stdout)["drafts"][0]["text"]

    direct = openai.DefaultHttpxClient(trust_env=False)
    with openai.OpenAI(base_url=f"{real.url}/v1", api_key=real.token, http_client=direct) as client:
        question = {"role": "user", "content": f"Word: run\nSentence: {SHOP}"}
        answer = client.chat.completions.create(model="compact", messages=[question])
    assert answer.choices[0].message.content == best
    # The log is searched for these once the server has stopped.
    real.http.get("/bonito/run.cgi/thes", params={"api_key": real.token, "lemma": "shop"})


def test_a_lift_file_comes_back_with_its_missing_definition_and_nothing_else(real, cli, tmp_path):
    db, source = tmp_path / "house.db", tmp_path / "from-flex.lift"
    source.write_text(LIFT)
    assert cli("import", source, "--db", db).exit_code == 0
    drafted = cli("suggest", "--db", db, "--save", "--model", "compact", "--format", "jsonl")
    [row] = map(json.loads, drafted.stdout.splitlines())
    assert row["context"] == SHOP

    def exported(name, *options):
        assert cli("export", tmp_path / name, "--db", db, *options).exit_code == 0
        return etree.parse(tmp_path / name)

    def canonical(tree):
        return etree.canonicalize(tree, strip_text=True, exclude_attrs=["dateModified"])

    best, original = row["drafts"][0]["text"], etree.parse(source)
    assert canonical(exported("unreviewed.lift")) == canonical(original)
    marked = exported("marked.lift", "--drafts").find("entry/sense[@id='s-1']")
    assert best in marked.findtext("definition/form/text")
    assert b"unreviewed" in etree.tostring(marked)

    with Dictionary.open(db) as dictionary:
        [drafts] = dictionary.review_queue()
        dictionary.accept_draft(drafts[0])
    reviewed = exported("reviewed.lift")
    assert reviewed.find("entry").get("dateModified") > "2020-01-01T00:00:00Z"
    definition = reviewed.find("entry/sense[@id='s-1']/definition")
    assert definition.findtext("form[@lang='en']/text") == best
    definition.getparent().remove(definition)
    assert canonical(reviewed) == canonical(original)


def test_the_worked_example_of_the_api(real, tmp_path):
    before = real.finished()
    ran = subprocess.run(
        [sys.executable, EXAMPLES / "draft_glossary.py"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert real.finished() == before + 3
    rows = (tmp_path / "glossary.csv").read_text("utf-8-sig")
    for line in ran.stdout.splitlines()[1:]:
        assert line.partition(": ")[2].replace('"', '""') in rows
    assert [line.partition(":")[0] for line in ran.stdout.splitlines()] == ["run", "moor", "cargo"]
