"""The tutorial is run as it is written, and the reference names all that the tool offers."""

import re
from fractions import Fraction
from pathlib import Path

from markdown_it import MarkdownIt

import chiffres
from chiffres.commands.cli import main
from chiffres.parse.options import OUR_OPTIONS
from chiffres.project.configuration import SETTINGS
from scratch import Scratch

ROOT = Path(__file__).resolve().parents[2]


def test_the_tutorial_gives_what_it_shows(tmp_path):
    project, commands = Scratch(tmp_path), 0
    tokens = MarkdownIt().parse((ROOT / "docs/tutorial.md").read_text())
    for before, token in zip(tokens, tokens[2:], strict=False):
        if token.type != "fence":
            continue
        if name := re.search(r"this as `(.+)`:$", before.content):
            project.write({name[1]: token.content})
        elif token.info == "diff":
            old, new = (line[1:] for line in token.content.splitlines())
            project.replace("report.qmd", old, new)
        elif token.info == "console":
            for block in token.content.split("$ ")[1:]:
                command, *shown = block.splitlines()
                done = project.run("bash", "-c", command)
                assert [line for line in shown if line not in done.stdout] == [], done.stdout
                assert done.returncode == int("--sources" in command), done.stdout
                commands += 1
    assert commands >= 8 and "Most failed" in project.read("report.html")


def test_the_reference_names_every_command_setting_and_public_name():
    reference = (ROOT / "docs/reference.md").read_text()
    commands = [name for name, command in main.commands.items() if not command.hidden]
    names = [*commands, *SETTINGS, *chiffres.__all__]
    assert [name for name in names if not re.search(rf"`{name}\b", reference)] == []


def test_the_guide_names_every_chunk_option():
    guide = (ROOT / "docs/guide.md").read_text()
    assert [name for name in OUR_OPTIONS if f"| {name}:" not in guide] == []


def test_the_table_of_formats_shows_what_they_give():
    section = (ROOT / "docs/reference.md").read_text().split("\n## Formats")[1].split("\n## ")[0]
    rows = re.findall(r"(?m)^\| `(\w+)`.*? \| (.+) \| (.+) \| (.+) \|$", section)
    assert len(rows) >= 13
    for spec, text, *expected in rows:
        others = {"date": text, "text": text == "`True`"}
        value = others[spec] if spec in others else float(Fraction(text))
        shown = [" ".join(chiffres.display(value, spec, lang).split()) for lang in ("fr", "en")]
        assert shown == expected


def test_every_variable_of_the_tool_is_documented():
    files = [*(ROOT / "code/chiffres").rglob("*.py"), *(ROOT / "_extensions").rglob("*.*")]
    used = {name for path in files for name in re.findall(r"CHIFFRES_[A-Z_]+", path.read_text())}
    documented = re.findall(r"CHIFFRES_[A-Z_]+", (ROOT / "docs/maintaining.md").read_text())
    assert used == set(documented)


def test_every_link_between_the_docs_leads_somewhere():
    def anchors(path):
        titles = re.findall(r"(?m)^#+ (.*)", path.read_text())
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    dead = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for token in MarkdownIt().enable("table").parse(page.read_text()):
            for link in (
                child.attrs["href"] for child in token.children or () if child.type == "link_open"
            ):
                name, _, anchor = link.partition("#")
                target = page.parent / name if name else page
                if "://" not in link and not (
                    target.exists() and (not anchor or anchor in anchors(target))
                ):
                    dead.append(f"{page.name}: {link}")
    assert dead == []
