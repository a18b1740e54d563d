"""The manual's examples work.

Each `sh` and `python` block runs, a page's blocks in order and in one folder, against a real
`druide serve --demo` where they say 127.0.0.1:8000. The folder holds photo.jpg, photos/ and
lecture.mp4, of the drawn signer. A block under `<!-- not run: why -->` is only checked: Python
must compile, and `druide` must know the commands and options.
"""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path
from typing import NamedTuple

import pytest
import typer.main

from druide.cli.main import app
from tests.needs import ROOT, program
from tests.server import DRUIDE, Server

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(<!-- not run: .+ -->\s*)?^( *)```(\w*)\n((?s:.*?))^\2```", re.MULTILINE)
OUR_SERVER = re.compile(r"(127\.0\.0\.1|localhost):8000")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


class Block(NamedTuple):
    language: str
    code: str
    runs: bool


def blocks(page):
    return [
        Block(language, textwrap.dedent(code), language in ("sh", "python") and not excuse)
        for excuse, _, language, code in BLOCK.findall(page.read_text("utf-8"))
    ]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    (folder / "photos").mkdir()
    for text, name in [("あいうえお", "lecture.mp4"), ("あ", "photo.jpg"), ("か", "photos/ka.jpg")]:
        subprocess.run([*DRUIDE, "draw", text, "--output", folder / name], check=True)
    return folder


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(b.runs for b in blocks(page))],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, samples, tmp_path, monkeypatch):
    examples = [block for block in blocks(page) if block.runs]
    for example in examples:
        check_that_it_stays_here(example.code)
    program("curl")
    server = Server(tmp_path / "server", "--demo", workers=1)
    monkeypatch.chdir(shutil.copytree(samples, tmp_path / "home"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("DRUIDE_DATA_DIR", str(server.data_dir))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    needs_server = any(OUR_SERVER.search(example.code) for example in examples)
    names = {"__name__": "__main__"}
    with server if needs_server else contextlib.nullcontext():
        if needs_server:
            server.wait_for_state("demo", "live")
            monkeypatch.setenv("DRUIDE_SERVER", server.url)
        for language, code, _ in examples:
            code = OUR_SERVER.sub(lambda _: f"127.0.0.1:{server.port}", code)
            print(code)
            if language == "python":
                exec(compile(code, page.name, "exec"), names)
            else:
                subprocess.run(["bash", "-ec", code], check=True, stdin=subprocess.DEVNULL)


def check_that_it_stays_here(code):
    advice = f"put <!-- not run: why --> above:\n{code}"
    assert not re.search(r"^\s*(make|pip|git|docker|druide (serve|simulate))\b", code, re.M), advice
    for host in re.findall(r"\w://([^/\s'\"]*)", code):
        assert OUR_SERVER.fullmatch(host), advice


@each_page
def test_the_other_blocks_are_well_formed(page):
    for language, code, _ in blocks(page):
        assert language not in ("bash", "shell", "console", "py"), "only sh and python are run"
        if language == "python":
            compile(code, page.name, "exec")
        elif language == "toml":
            tomllib.loads(code)
        elif language == "json":
            while code := code.strip():
                code = code[json.JSONDecoder().raw_decode(code)[1] :]


@each_page
def test_druide_knows_each_command_and_option(page):
    text = page.read_text("utf-8").replace("\\\n", " ")
    inline = re.findall(r"`(druide [^`\n]+)`", text)
    scripts = [block.code.replace("\\\n", " ") for block in blocks(page) if block.language == "sh"]
    lines = [line for script in scripts for line in script.splitlines()]
    for line in inline + lines:
        for call in re.findall(r"(?:^|[|&(;] *|bin/)druide ([^|&;#)]*)", line):
            check_call(call.split())


def check_call(words):
    command = typer.main.get_command(app)
    known = {"--help"}
    for word in words:
        known |= {name for each in command.params for name in each.opts + each.secondary_opts}
        subcommands = getattr(command, "commands", {})
        if word in subcommands:
            command = subcommands[word]
        elif word.startswith("--"):
            assert word.partition("=")[0] in known, f"druide {' '.join(words)}"
        elif subcommands and not any(p.param_type_name == "argument" for p in command.params):
            assert not re.fullmatch("[a-z-]+", word), f"druide {' '.join(words)}"


@each_page
def test_links_lead_to_files_and_headings(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            slugs = [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
            assert anchor in slugs, f"{path}#{anchor}"
