"""Python and engine.js agree on whose page it is, and R sees the front matter as under knitr."""

import json

from chiffres.parse.chapter import parse_chapter
from chiffres.parse.source import Source
from scratch import Scratch, chunk, py, r, units_run

JUPYTER = "---\njupyter: python3\n---\n\n"
INCLUDED = {
    "_records.qmd": py("n = len('ab')", record="[n]"),
    "_plain.qmd": py("print(1)"),
    "_bash.qmd": chunk("bash", "ls"),
    "_nested.qmd": "{{< include _records.qmd >}}\n",
}
# Each page, and whether it is ours.
PAGES = {
    "prose.qmd": ("Texte.\n", True),
    "included.qmd": (JUPYTER + "{{< include _records.qmd >}}\n", True),
    "nested.qmd": (JUPYTER + '{{< include "_nested.qmd" >}}\n', True),
    "sub/rooted.qmd": (JUPYTER + "{{< include /_records.qmd >}}\n", True),
    "spaced.qmd": (JUPYTER + "```{python}\n# | record: [n]\nn = len('ab')\n```\n", True),
    "mixed.qmd": (chunk("bash", "ls") + "{{< include _plain.qmd >}}\n", True),
    "jupyter.qmd": (JUPYTER + "{{< include _plain.qmd >}}\n", False),
    "named.qmd": ("---\nengine: knitr\n---\n\n" + r("1"), False),
    "bash.qmd": ("{{< include _bash.qmd >}}\n", False),
}


def test_quarto_gives_us_the_pages_that_python_takes_for_ours(tmp_path):
    files = INCLUDED | {name: text for name, (text, _) in PAGES.items()}
    project = Scratch.create(tmp_path, files)
    expected = {name: is_ours for name, (_, is_ours) in PAGES.items()}
    assert {n: parse_chapter(n, Source.read(tmp_path, n)).is_ours for n in PAGES} == expected
    script = (
        "import engine from './_extensions/chiffres/engine.js';"
        f"const pages = {json.dumps(list(PAGES))};"
        "console.log(JSON.stringify(pages.map((page) => engine.claimsFile(page, '.qmd'))));"
    )
    project.write({"ask.ts": script})
    done = project.run("quarto", "run", "ask.ts")
    assert json.loads(done.stdout) == list(expected.values())


def test_a_jupyter_page_renders_what_an_included_file_records(create):
    page = JUPYTER + "# Un\n\n{{< include _records.qmd >}}\n\nSoit {{< val .n >}}.\n"
    project = create(INCLUDED | {"index.qmd": page}, format={"html": {"minimal": True}})
    project.accept()
    render = project.run("quarto", "render")
    assert render.returncode == 0, render.stdout
    assert ">2</span>" in project.read("_book/index.html")


def test_a_new_title_runs_only_the_r_code_that_reads_metadata(create, capsys):
    front = "---\ntitle: Avant\n---\n\nOn parle de rmarkdown::metadata.\n\n"
    reader = r("library(rmarkdown)\ntitre <- metadata$title", record="[titre]")
    files = {
        "index.qmd": front + reader,
        "b.qmd": front + r("metadata <- 1"),
        "c.qmd": front + r("source('aide.R')", record="[titre]"),
        "aide.R": "titre <- rmarkdown::metadata$title",
    }
    project = create(files)

    def titles():
        values = project.book().values
        return {values.get(f"{page}.titre").value for page in ("index", "c")}

    assert titles() == {"Avant"}
    units_run(capsys)
    for name in ("index.qmd", "b.qmd", "c.qmd"):
        project.replace(name, "Avant", "Après")
    assert titles() == {"Après"}
    assert sorted(units_run(capsys)) == ["c.qmd (r)", "index.qmd (r)"]


def test_without_its_data_a_result_that_read_metadata_is_stale_after_a_new_title(create):
    front, code = "---\ntitle: Avant\n---\n\n", "x <- readLines('gros.txt')\n"
    files = {
        "index.qmd": front + r(code + "y <- rmarkdown::metadata$title"),
        "b.qmd": front + r(code),
        "gros.txt": "1\n",
    }
    project = create(files, chiffres={"optional-data": {"gros.txt": "demandez-le"}})
    project.accept()
    (project.root / "gros.txt").unlink()
    assert project.book().faults == []
    for name in ("index.qmd", "b.qmd"):
        project.replace(name, "Avant", "Après")
    assert [(f.place.file, f.kind) for f in project.book().faults] == [("index.qmd", "stale")]
