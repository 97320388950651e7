"""Makes an author's slips in a real chapter: what then differs on its page must be named.

What differs comes from two cold renders, compared here with none of the gate's code. What is named
comes from `chiffres check`, on the cache of before the slip. Run with -s for the counts.
"""

import hashlib
import json
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml
from lxml import html

from chiffres.project.configuration import Project
from cours import workshops
from scratch import Scratch

ROOT = Path(__file__).resolve().parents[2]
CHAPTER, HELPER = "chapters/apprendre.qmd", "figures/apprendre.py"
# The rest of .chiffres/ holds what no slip changes, such as the workshops' cases.
STORED_RESULTS = (".chiffres/cache", ".chiffres/woven")


class Slip(NamedTuple):
    file: str
    pattern: str
    replacement: str


SLIPS = {
    "data": Slip("donnees/iris.csv", r"(.*virginica\n){20}\Z", ""),
    "python-seed": Slip(CHAPTER, r"random_state=0", "random_state=1"),
    "r-seed": Slip(CHAPTER, r"set\.seed\(0\)", "set.seed(1)"),
    "split": Slip(CHAPTER, r"(?s)test_size=0.25(.*?)prop = 0.75", r"test_size=0.4\1prop = 0.6"),
    "helper-data": Slip(HELPER, r"== classe\]", "!= classe]"),
    "helper-colours": Slip(HELPER, r"PRESENT(, .*\n.*)ABSENT", r"ABSENT\1PRESENT"),
    "helper-limits": Slip(HELPER, r"ylim=\(0.7, 1\)", "ylim=(0.7, 0.9)"),
}

# A workshop's list of mistakes is read by the build, and quotes no value.
NOT_PROSE = re.compile(
    r"(?ms)\A---\n.*?^---$|^(`{3,}).*?^\1$|^\$\$\n.*?^\$\$|^::: \{\.erreurs\}.*?^:::$"
)
LABEL = re.compile(r"(?m)^#\| label: (\S+)$")
CHUNK = re.compile(r"(?ms)^```\{.*?^```$")
# Where a paragraph, an item, a caption or a table's row begins.
OPENING = re.compile(
    r"(?m)^ *(?:(?:-|\d+\.) (?:\[.\] )?|[|:] (?![-:]))|(?:(?<=\n\n)|^:::.*\n) *+(?:> )?(?![-#:|`\n]|\d+\. |\Z|\{\{< include)"
)
HOLDER = "ancestor::*[self::p or self::li or self::tr or self::caption or self::figcaption or self::summary][1]"


def with_tags(source):
    """Gives each chunk and paragraph a class that leads from the page back to the source."""
    source = LABEL.sub(r"\g<0>\n#| classes: chunk-\1", source)
    hidden = [range(match.start() + 1, match.end()) for match in NOT_PROSE.finditer(source)]

    def tag(match):
        if any(match.end() in span for span in hidden):
            return match[0]
        return f"{match[0]}[]{{.line-{line_at(source, match.end())}}}"

    return OPENING.sub(tag, source)


def line_at(source, offset):
    return source.count("\n", 0, offset) + 1


def lines_that_name(source):
    """For each part of the page, the lines of the source at which a finding names it."""
    lines = {}
    for match in re.finditer(r"(?s)\{\.line-(\d+)\}.*?(?=\n\n|\n:::|\n[^\n]*\{\.line-|\Z)", source):
        lines[f"paragraph {match[1]}"] = range(int(match[1]), line_at(source, match.end()) + 1)
    for chunk in CHUNK.finditer(source):
        if label := LABEL.search(chunk[0]):
            first, last = (line_at(source, offset) for offset in chunk.span())
            lines[f"output {label[1]}"] = lines[f"figure {label[1]}"] = [first]
            lines[f"caption {label[1]}"] = range(first, last)
    return lines


def cold_page(copy):
    """The parts of the chapter's page, without the findings that a draft lists."""
    for name in (*STORED_RESULTS, ".quarto", "_book"):
        shutil.rmtree(copy.root / name, ignore_errors=True)
    render = copy.run("quarto", "render", CHAPTER, "--to", "html")
    assert render.returncode == 0, render.stdout
    assert all(f"{CHAPTER} ({unit}) " in render.stdout for unit in ("python", "r", "figures"))
    path = (copy.root / "_book" / CHAPTER).with_suffix(".html")
    page = html.fromstring(path.read_text(encoding="utf-8")).find(".//main")

    def take(elements):
        """Their text, which leaves the page so that it counts once."""
        texts = [" ".join(element.text_content().split()) for element in elements]
        for element in elements:
            element.drop_tree()
        return texts

    def tagged(prefix):
        for element in page.xpath(f".//*[contains(@class, '{prefix}')]"):
            if name := re.search(rf"(?<!\S){prefix}(\S+)", element.get("class")):
                yield name[1], element

    for value in page.xpath(".//*[@data-r]"):
        value.text += f" (R: {value.get('data-r')})"
    take(page.find_class("chiffres-draft") + page.find_class("cell-code"))
    parts = {}
    for label, cell in tagged("chunk-"):
        files = [(path.parent / name).read_bytes() for name in cell.xpath(".//img/@src")]
        parts[f"figure {label}"] = [hashlib.sha256(file).hexdigest() for file in files]
        parts[f"caption {label}"] = cell.xpath(".//img/@alt") + take(cell.findall(".//figcaption"))
        parts[f"output {label}"] = take([cell])
    # From the end, so that an item leaves before the one that holds it.
    for line, mark in reversed(list(tagged("line-"))):
        parts[f"paragraph {line}"] = take(mark.xpath(HOLDER))
    parts["the rest of the page"] = page.text_content().split()
    return parts


def named_lines(copy):
    """Lines of the chapter that the gate asks to reread, and its whole output."""
    check = copy.run("chiffres", "check", "--format", "json", CHAPTER)
    findings = json.loads(check.stdout[check.stdout.index("{\n") :])["findings"]
    assert check.returncode == bool(findings)
    places = []
    for finding in (finding for finding in findings if finding["kind"] in ("drift", "reversal")):
        file, first, lines = finding["file"], finding["line"], finding["context"]
        if finding["keys"]:
            # Of a paragraph, only the lines that show a change count as named.
            places += (f"{file}:{n}:" for n, line in enumerate(lines, first) if " → " in line)
        else:
            places += (f"{file}:{first}:", *lines)
    cited = (re.match(rf"{re.escape(CHAPTER)}:(\d+):", place) for place in places)
    return {int(match[1]) for match in cited if match}, check.stdout


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    project = Project.find(ROOT)
    project.call_hook("prepare", project)
    copy = Scratch(tmp_path_factory.mktemp("avant") / "livre")
    unneeded = shutil.ignore_patterns(".*", "_book", "data", "tests", "__pycache__")
    shutil.copytree(ROOT, copy.root, ignore=unneeded)
    for name in ("memos", workshops.store.FOLDER, "gammes"):
        if (project.state_dir / name).exists():
            shutil.copytree(project.state_dir / name, copy.root / ".chiffres" / name)
    config = yaml.safe_load(copy.read("_quarto.yml"))
    # This hook would write the data sets anew, and undo a slip in one.
    del config["chiffres"]["hooks"]["prepare"]
    copy.write(
        {
            "_quarto.yml": yaml.safe_dump(config, sort_keys=False),
            CHAPTER: with_tags(copy.read(CHAPTER)),
        }
    )
    parts = cold_page(copy)
    check = copy.run("chiffres", "check", CHAPTER)
    assert check.returncode == 0, check.stdout
    return copy, parts


@pytest.mark.parametrize("name", SLIPS)
def test_what_a_slip_changes_on_the_page_is_named(before, tmp_path, name):
    (original, old), slip = before, SLIPS[name]
    copy = Scratch(shutil.copytree(original.root, tmp_path / "livre"))
    named, output = named_lines(copy)
    assert not named and "stale unit" not in output, "the slip must meet a cache that holds"

    text, count = re.subn(slip.pattern, slip.replacement, copy.read(slip.file), count=1)
    assert count, f"{slip.pattern!r} matches nothing in {slip.file}: point this slip elsewhere"
    copy.write({slip.file: text})
    named, output = named_lines(copy)
    new = cold_page(copy)

    differing = sorted(part for part in old.keys() | new.keys() if old.get(part) != new.get(part))
    assert differing, "this slip changes nothing on the page: point it elsewhere"
    lines = lines_that_name(copy.read(CHAPTER))
    missed = [part for part in differing if named.isdisjoint(lines.get(part, ()))]
    kinds = [part.split()[0] for part in differing]
    counts = ", ".join(f"{kinds.count(kind)} {kind}" for kind in sorted(set(kinds)))
    print(f"\n{name}: {len(differing) - len(missed)} of {len(differing)} named ({counts})")
    assert missed == [], output
