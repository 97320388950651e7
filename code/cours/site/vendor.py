"""Fonts, KaTeX and the editor, from the environment, so that the site asks nothing of another host.

The page of licences goes with them.
"""

import sys
import sysconfig
from collections.abc import Iterator
from html import escape
from pathlib import Path

from chiffres import Memos
from cours.site import copies, cover, runtimes
from cours.site.runtimes import MODULES

FOLDER = "theme/vendor"
FONTS = Path(sys.prefix, "fonts")
SOURCE_SANS = MODULES / "@fontsource-variable/source-sans-3"
REVEAL = Path(sys.prefix, "share/quarto/formats/revealjs/reveal/dist")
PDF_ONLY = "pdf"
BOOK_LICENCE = Path(__file__).parents[3] / "LICENSE"
# Rows of a font's name table.
COPYRIGHT, LICENCE = 0, 13
CC_BY = '<a href="https://creativecommons.org/licenses/by/4.0/deed.fr">CC&nbsp;BY&nbsp;4.0</a>'
SIMULATED = (
    "agenda.csv", "cabinet_appels.csv", "croissants.csv", "echantillons.csv",
    "reservations.csv", "signal_faible.csv", "vagues.csv", "visites.csv",
)  # fmt: skip
NOTICES = """<!DOCTYPE html>
<html lang="fr">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Licences et crédits</title>
<link rel="icon" href="../site/icone.svg">
<script src="../site/js/preferences.js"></script>
<link rel="stylesheet" href="../site/css/base.css">
<style>
main {{ max-width: 46rem; margin: 2rem auto; padding: 0 1rem; }}
pre {{ white-space: pre-wrap; overflow-wrap: anywhere; font-size: 0.85rem; }}
</style>
</head>
<body>
<main>
<p><a href="../../index.html">Retour au livre</a></p>
<h1>Licences et crédits</h1>
<h2>Le livre</h2>
<p>Le texte et les figures sont sous licence {cc_by}.
Le code, y compris celui des notebooks et des scripts, est sous la licence MIT que voici.</p>
{book}
<h2>Les jeux de données</h2>
<p>Nous avons modifié les trois petits fichiers.
Vous trouverez nos changements dans <a href="../../chapters/donnees.html">l’annexe</a>.</p>
<ul>
<li><code>iris.csv</code> vient de <a href="https://doi.org/10.24432/C56C76">Iris</a>,
de R.&nbsp;A. Fisher (UCI Machine Learning Repository), sous licence {cc_by}.</li>
<li><code>cancer.csv</code> vient de
<a href="https://doi.org/10.24432/C5DW2B">Breast Cancer Wisconsin (Diagnostic)</a>,
de William Wolberg, Nick Street et Olvi Mangasarian (UCI Machine Learning Repository),
sous licence {cc_by}.</li>
<li><code>titanic.csv</code> vient du paquet R <code>titanic</code>, de Paul Hendricks, sous
<a href="https://creativecommons.org/publicdomain/zero/1.0/deed.fr">CC0</a>.</li>
<li><code>communes.csv</code>. Source&nbsp;: Insee, recensements de la population de 2012 et
de 2018, réutilisés selon <a href="https://www.insee.fr/fr/information/2381863">ses conditions</a>.
Les extraits sont ceux du paquet R <a href="https://github.com/juba/questionr">questionr</a>, de
Julien Barnier, François Briatte et Joseph Larmarange, sous GPL, version 2 ou suivante, dont la
version 3 figure plus bas. Nous avons réuni les deux années, choisi et renommé des colonnes, et
arrondi les valeurs.</li>
<li><code>decoupages.csv</code> et l’étude de cas sont calculés à partir de
<a href="https://www.kaggle.com/datasets/joniarroba/noshowappointments">Medical Appointment No
Shows</a>, de Joni Hoppen et Aquarela Analytics.
Des tiers indiquent la licence
<a href="https://creativecommons.org/licenses/by-nc-sa/4.0/deed.fr">CC&nbsp;BY-NC-SA&nbsp;4.0</a>.
Le site n’en distribue aucune ligne.</li>
<li>{simulated} sont nos simulations, sous licence {cc_by}.</li>
</ul>
<p>Les copies des iris et des tumeurs sont celles de scikit-learn, dont voici la licence.</p>
{sklearn}
<h2>KaTeX</h2>
<p>Les formules sont composées par KaTeX, sous licence MIT.</p>
{katex}
<h2>reveal.js</h2>
<p>Les diapositives sont affichées par reveal.js, qui contient fitty.
Tous deux sont sous licence MIT.</p>
{reveal}
{runtimes}
<h2>Les polices</h2>
<p>Source Sans, Source Code Pro et les polices de KaTeX sont sous licence SIL Open Font License.
Voici leurs notices, puis le texte de cette licence.</p>
{fonts}
{ofl}
</main>
</body>
</html>
"""


def _files() -> Iterator[tuple[str, Path]]:
    katex = MODULES / "katex"
    for path in (katex / "LICENSE", katex / "dist/katex.min.js", katex / "dist/katex.min.css"):
        yield f"katex/{path.name}", path
    for path in katex.glob("dist/fonts/*.woff2"):
        yield f"katex/fonts/{path.name}", path
    for name in ("reveal.js", "reveal.css"):
        yield f"reveal/{name}", REVEAL / name
    for face in ("latin-wght-normal", "latin-wght-italic", "greek-wght-normal"):
        name = f"source-sans-3-{face}.woff2"
        yield f"fonts/{name}", SOURCE_SANS / "files" / name
    yield "fonts/LICENSE", SOURCE_SANS / "LICENSE"
    # This file holds its own copyright and licence notices.
    yield "fonts/SourceCodePro-Regular.ttf", FONTS / "SourceCodePro-Regular.ttf"
    # Typst warns about the variable Open Sans that lies beside these.
    faces = ("Regular", "Italic", "SemiBold", "SemiBoldItalic", "Bold", "BoldItalic")
    names = (*(f"OpenSans-{face}" for face in faces), "SourceCodePro-Regular", "DejaVuSans")
    for name in names:
        yield f"{PDF_ONLY}/{name}.ttf", FONTS / f"{name}.ttf"


def _font_notices() -> Iterator[str]:
    """KaTeX's package says MIT: only its fonts themselves say that they are under the OFL."""
    from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

    for name, path in sorted(_files()):
        if path.suffix in (".woff2", ".ttf") and not name.startswith(PDF_ONLY):
            with TTFont(path) as font:
                rows = [font["name"].getDebugName(row) for row in (COPYRIGHT, LICENCE)]
            yield "\n".join(filter(None, rows))


def _quoted(text: str) -> str:
    return f'<pre lang="en">{escape(text.strip())}</pre>'


def _sklearn_licence() -> Path:
    for path in Path(sysconfig.get_path("purelib")).glob("scikit_learn-*/licenses/COPYING"):
        return path
    raise FileNotFoundError("scikit-learn's package no longer holds licenses/COPYING")


def _reveal_licence() -> str:
    """Quarto ships no licence file with it: this is the MIT text under the copyright lines."""
    header = (REVEAL / "reveal.js").read_text(encoding="utf-8").partition("*/")[0]
    terms = BOOK_LICENCE.read_text(encoding="utf-8")
    return (
        f"reveal.js: {header[header.index('Copyright') :]}"
        f"fitty: Copyright (c) 2017 Rik Schennink\n\n{terms[terms.index('Permission') :]}"
    )


def notices() -> str:
    # What comes before the rule is about that one font.
    ofl = (SOURCE_SANS / "LICENSE").read_text(encoding="utf-8")
    return NOTICES.format(
        cc_by=CC_BY,
        simulated=", ".join(f"<code>{name}</code>" for name in SIMULATED),
        book=_quoted(BOOK_LICENCE.read_text(encoding="utf-8")),
        sklearn=_quoted(_sklearn_licence().read_text(encoding="utf-8")),
        runtimes=runtimes.notices(),
        katex=_quoted((MODULES / "katex/LICENSE").read_text(encoding="utf-8")),
        reveal=_quoted(_reveal_licence()),
        fonts="\n".join(map(_quoted, dict.fromkeys(_font_notices()))),
        ofl=_quoted(ofl[ofl.index("-----") :]),
    )


def gather(folder: Path, memos: Memos) -> None:
    files, packages = dict(sorted(_files())), runtimes.sources()
    for name, path in files.items():
        copies.copy(path, folder / name)
    copies.make(memos, folder / "couverture.svg", [Path(cover.__file__)], cover.svg)
    copies.make(memos, folder / "editeur.js", packages, runtimes.editor)
    quoted = [Path(__file__), BOOK_LICENCE, _sklearn_licence(), *files.values(), *packages]
    copies.make(memos, folder / "licences.html", quoted, notices)


def publish(folder: Path, target: Path) -> None:
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_file() and name.parts[0] != PDF_ONLY and not path.name.startswith("."):
            copies.copy(path, target / name)
