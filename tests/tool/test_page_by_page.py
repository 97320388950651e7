"""`build` renders only what changed, and leaves what a whole render would, byte for byte."""

import re
import shutil
import subprocess
from random import Random

from scratch import py

PAGES = ["index.qmd", "ch/a.qmd", "ch/b.qmd"]
WHOLE = "whole"
BIBLIOGRAPHY = "".join(
    f"@book{{{name}, author={{{name.title()}}}, title={{Livre}}, year={{2000}}}}\n"
    for name in ("alpha", "beta")
)
FILTER = """
local file = io.open(quarto.project.directory .. "/.chiffres/notes/" .. quarto.doc.input_file:match("[^/]*$"))
local note = file and file:read("a") or ""
function Str(s) if s.text == "NOTE" then return pandoc.Str(note .. "!") end end
"""
# The home page shows something of the last chapter, by a way that only the trace reveals.
HOOK = """
from chiffres import write_if_changed

def woven(book):
    note = "long" if "allongé" in book.chapters[2].text else "court"
    write_if_changed(book.project.state_dir / "notes/index.qmd", note)
"""
FIGURE = "![Un dessin](dessin.svg){#fig-%s}\n\n"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
FILES = {
    "index.qmd": "# Accueil\n\nTexte. NOTE\n\nIl vaut {{< val s pct0 >}}.\n",
    "ch/a.qmd": "# Un\n\nTexte.\n\n## Vieux {#sec-vieux}\n\nDébut.\n\n## Cible {#sec-cible}\n\n"
    + FIGURE % "cible"
    + "Un [fichier](joint.txt) [@alpha].\n",
    "ch/b.qmd": "# Deux\n\nTexte.\n\nVoir @sec-cible et @fig-cible.\n\n{{< include _part.qmd >}}\n\n"
    + py("record('s', float(open('x.txt').read()))", include="false"),
    "refs.qmd": "# Sources {.unnumbered}\n\n::: {#refs}\n:::\n",
    "ch/_part.qmd": "Morceau.\n",
    "ch/dessin.svg": SVG,
    "ch/joint.txt": "joint",
    "refs.bib": BIBLIOGRAPHY,
    "f.lua": FILTER,
    "crochets.py": HOOK,
    "x.txt": "0.9",
}


def rendered_by(project, *arguments):
    done = project.run("chiffres", "build", *arguments)
    assert done.returncode == 0, done.stdout
    if re.search(r"\[\d+/\d+\] refs.qmd", done.stdout):
        return WHOLE
    return set(re.findall(r"chiffres: rendering (\S+\.qmd)", done.stdout))


def files_in(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def edits(project, random):
    """Each gives the pages that it must cause to be rendered, and no others."""

    def replacing(name, old, new, pages):
        return lambda: project.replace(name, old, new) or pages

    def value():
        project.write({"x.txt": f"0.9{random.randint(1, 4)}"})
        project.accept()
        return {"index.qmd", "ch/b.qmd"}

    def chapter():
        project.write({"ch/c.qmd": "# Trois\n\nTexte.\n"})
        project.replace("_quarto.yml", "  - refs.qmd", "  - ch/c.qmd\n  - refs.qmd")
        return WHOLE

    def after_a_failure():
        project.replace("ch/a.qmd", "Texte.", "Texte. [Mort](absent.html)")
        assert project.run("chiffres", "build").returncode == 1
        project.replace("ch/a.qmd", " [Mort](absent.html)", "")
        return WHOLE

    page, both = random.choice(PAGES), {"ch/a.qmd", "ch/b.qmd"}
    return [
        replacing(page, "Texte.", "Texte. Autrement dit.", {page}),
        replacing("ch/a.qmd", "Début.\n\n", "Début.\n\n" + FIGURE % "avant", both),
        replacing("ch/a.qmd", "## Vieux {#sec-vieux}\n\n", "", both),
        replacing("index.qmd", "Texte.", "Texte. Lire [@beta].", {"index.qmd", "refs.qmd"}),
        replacing("ch/_part.qmd", "Morceau", "Morceau allongé", {"index.qmd", "ch/b.qmd"}),
        # It moves the line that computed the value of the home page.
        replacing("ch/b.qmd", "record(", "pass\nrecord(", {"ch/b.qmd"}),
        replacing("ch/b.qmd", "# Deux", "# Second", WHOLE),
        replacing("ch/a.qmd", "[fichier](joint.txt)", "fichier", WHOLE),
        replacing("f.lua", '"!"', '"?"', WHOLE),
        value,
        chapter,
        after_a_failure,
    ]


def test_after_any_edits_the_site_is_that_of_a_whole_render(create, tmp_path):
    settings = {"path": ".", "hooks": {"woven": "crochets:woven"}}
    project = create(FILES, bibliography="refs.bib", filters=["f.lua"], chiffres=settings)
    project.accept()
    assert rendered_by(project) == WHOLE
    random = Random(15)
    each = edits(project, random)
    random.shuffle(each)
    for number, edit in enumerate(each):
        expected = edit()
        if expected == WHOLE:
            assert rendered_by(project) == WHOLE
            continue
        copy = tmp_path / str(number)
        shutil.copytree(project.root, copy, ignore=shutil.ignore_patterns("_book", ".quarto"))
        with subprocess.Popen(["quarto", "render", "--quiet"], cwd=copy) as whole:
            assert rendered_by(project) == expected
        assert whole.returncode == 0
        assert files_in(project.root / "_book") == files_in(copy / "_book")
    assert rendered_by(project) == set()


def small(create, **config):
    files = {"index.qmd": "# Un\n\nTexte.\n", "refs.qmd": "# Deux\n\nTexte.\n"}
    config.setdefault("format", {"html": {"minimal": True}})
    return create(files | config.pop("files", {}), **config)


def test_one_format_is_built_alone_and_the_other_stays_outdated(create):
    project = small(create, format={"html": {"minimal": True}, "typst": "default"})
    assert rendered_by(project) == WHOLE
    project.replace("index.qmd", "Texte", "Phrase")
    assert rendered_by(project, "--to", "html") == {"index.qmd"}
    project.replace("index.qmd", "# Un", "# Premier")
    assert rendered_by(project, "--to", "html") == WHOLE
    lines = project.run("chiffres", "check").stdout.splitlines()
    assert [line for line in lines if "outdated" in line] == [
        "_book/Essai.pdf:1:1: this is outdated: index.qmd changed"
    ]
    page = (project.root / "_book/index.html").stat().st_ctime_ns
    rendered_by(project)
    assert "Phrase" in project.pdf_text() and project.run("chiffres", "check").returncode == 0
    assert (project.root / "_book/index.html").stat().st_ctime_ns == page
    refused = project.run("chiffres", "build", "--to", "htm")
    assert (refused.returncode, "did you mean html?" in refused.stdout) == (1, True)


def test_a_plain_render_that_changes_nothing_leaves_the_next_build_to_go_by_pages(create):
    sections = "".join(f"## {name} {{#sec-{name}}}\n\n" for name in "abcdefgh")
    project = small(create, files={"index.qmd": f"# Un\n\nTexte.\n\n{sections}"})
    assert rendered_by(project) == WHOLE
    assert project.run("quarto", "render").returncode == 0
    project.replace("index.qmd", "Texte", "Phrase")
    assert rendered_by(project) == {"index.qmd"}


def test_a_page_whose_value_was_computed_on_another_line_is_outdated_until_a_build(create):
    files = {"index.qmd": "# Un\n\n{{< val s >}}\n", "refs.qmd": py("record('s', len('ab'))")}
    project = small(create, files=files)
    project.accept()
    assert rendered_by(project) == WHOLE
    assert 'data-source="refs.qmd:2"' in project.read("_book/index.html")
    project.replace("refs.qmd", "```{python}", "Texte.\n\n```{python}")
    stale = "_book/index.html:1:1: this is outdated: the lines that computed its values changed"
    assert stale in project.run("chiffres", "check").stdout
    assert rendered_by(project) == {"refs.qmd"}
    assert re.findall('data-source="(.*?)"', project.read("_book/index.html")) == ["refs.qmd:4"]


def test_quartos_caches_are_no_input_wherever_the_user_keeps_them(create, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "caches"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "donnees"))
    project = small(create, format="html")
    assert rendered_by(project) == WHOLE
    assert rendered_by(project) == set()


def test_a_hook_that_finishes_the_site_gets_all_of_it_unless_the_project_says_otherwise(create):
    files = {"crochets.py": "def rendered(project): pass\n"}
    settings = {"path": ".", "hooks": {"rendered": "crochets:rendered"}}
    project = small(create, files=files, chiffres=settings)
    assert rendered_by(project) == WHOLE
    project.replace("index.qmd", "Texte", "Phrase")
    assert rendered_by(project) == WHOLE


def test_a_build_that_was_killed_is_not_built_upon(create):
    dies = 'function Str(s) if s.text == "Fatal." then os.execute("kill -9 $(cat pid)") end end'
    project = small(create, files={"f.lua": dies}, filters=["f.lua"])
    assert rendered_by(project) == WHOLE
    project.replace("index.qmd", "Texte", "Fatal")
    assert project.run("sh", "-c", "echo $$ > pid; exec chiffres build").returncode == -9
    project.replace("index.qmd", "Fatal", "Texte")
    assert rendered_by(project) == WHOLE
    assert "Fatal" not in project.read("_book/index.html")


def test_a_file_that_the_site_holds_a_copy_of_is_copied_again_when_it_changes(create):
    project = create({name: FILES[name] for name in ("ch/a.qmd", "ch/dessin.svg", "ch/joint.txt")})
    project.replace("ch/a.qmd", " [@alpha]", "")
    assert project.run("chiffres", "build").returncode == 0
    project.write({"ch/joint.txt": "autre"})
    assert "ch/joint.txt changed" in project.run("chiffres", "check").stdout
    assert rendered_by(project) == {"ch/a.qmd"}
    assert project.read("_book/ch/joint.txt") == "autre"
