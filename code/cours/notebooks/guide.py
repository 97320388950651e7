"""What the downloads say of themselves: what to install, how to run them, whose data they read."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from chiffres import Book, Chapter
from cours import noshow
from cours.datasets import FOLDER as DATA
from cours.datasets import SPLITS
from cours.notebooks.sheet import Cell

INSTALL = re.compile(
    r"^```(bash|r)\n(?:#[^\n]*\n)*(?:pip install|install\.packages).*?^```", re.M | re.S
)
LEAST_VERSION = re.compile(r"([\w.-]+) ?>= ?(\d+(?:\.\d+)*)")
HOW_TO_RUN = {
    ".ipynb": """Installez d'abord les bibliothèques du livre, depuis un terminal :

{bash}

Dans le dossier de ce fichier, lancez `jupyter notebook {name}`.
Sur Colab, importez simplement ce fichier.
Exécutez les cellules dans l'ordre, avec Maj + Entrée, sans sauter celles du début, qui sont \
repliées.""",
    ".R": """Installez d'abord les paquets du livre, depuis la console de R :

{r}

Faites du dossier de ce fichier le répertoire de travail (`setwd()`, ou le menu Session de RStudio).
Exécutez le code pas à pas, avec Ctrl + Entrée.
Un simple `source()` tait la plupart des résultats et des graphiques. Pour les voir tous :

```r
source("{name}", print.eval = TRUE, encoding = "UTF-8")
```

Depuis un terminal, `Rscript {name}` fait de même, et range les graphiques dans Rplots.pdf.""",
    ".qmd": """Installez d'abord les paquets du livre, depuis la console de R :

{r}

Ouvrez `{name}` dans RStudio, et exécutez les blocs dans l'ordre, avec Ctrl + Maj + Entrée.
Pour en faire une page avec tous les résultats, il faut aussi [Quarto](https://quarto.org) et \
`install.packages("rmarkdown")`.
Cliquez alors sur « Render », ou lancez `quarto render {name}` dans un terminal.""",
}
CC_BY = "CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/deed.fr)"
CHANGED = "Nous l'avons modifié, comme le décrit l'annexe du livre sur les données"
CREDITS = {
    "iris.csv": f"Iris, de R. A. Fisher (UCI, https://doi.org/10.24432/C56C76), {CC_BY}. {CHANGED}",
    "cancer.csv": "Breast Cancer Wisconsin (Diagnostic), de William Wolberg, Nick Street et Olvi "
    f"Mangasarian (UCI, https://doi.org/10.24432/C5DW2B), {CC_BY}. {CHANGED}",
    "titanic.csv": f"paquet R titanic, de Paul Hendricks, CC0. {CHANGED}",
    "communes.csv": "Source : Insee, recensements de la population de 2012 et de 2018 "
    "(https://www.insee.fr/fr/information/2381863). Extraits du paquet R questionr, de Julien "
    "Barnier, François Briatte et Joseph Larmarange, sous GPL, version 2 ou suivante. Nous avons "
    "réuni les deux années, choisi et renommé des colonnes, et arrondi les valeurs",
    SPLITS: "calculé à partir de Medical Appointment No Shows, de Joni Hoppen et Aquarela "
    "Analytics, dont des tiers indiquent la licence CC BY-NC-SA 4.0",
}


def install_commands(book: Book) -> dict[str, str]:
    """The preface's, so that there is one list to keep."""
    return {found[1]: found[0] for found in INSTALL.finditer(book.all_chapters[0].text)}


def least_versions(chapter: Chapter, book: Book, language: str) -> dict[str, str]:
    """The least versions of the language and of the packages that the chapter's kernel loaded.

    They are read from the preface's install commands, as `name>=1.2`, in a comment or not.
    """
    block, interpreter = ("bash", "Python") if language == "python" else ("r", "R")
    needed = {interpreter}
    for unit, result in book.results_of(chapter).items():
        if unit.language == language:
            needed |= {name.removeprefix("r:") for name in result.packages}
    stated = LEAST_VERSION.findall(install_commands(book)[block])
    return {name: version for name, version in stated if name in needed}


@dataclass(frozen=True)
class Guide:
    stem: str
    # The files that the chapter reads, and those of them that we hand out.
    read: list[str]
    given: list[str]
    install: dict[str, str]
    # A page with no exercise has no file of solutions.
    has_solutions: bool

    def _data(self, is_carried: bool = False) -> str:
        if not self.read:
            return "Ce code ne lit aucun fichier."
        lines = [f"Le code lit ses données dans un dossier `{DATA}`, placé à côté de lui."]
        names = ", ".join(f"`{name}`" for name in self.given)
        if is_carried:
            lines.append(f"Cette fiche contient {names} : elle y écrit ce qui manque en démarrant.")
        elif self.given:
            lines.append(f"L'archive `{self.stem}.zip` contient ce dossier, avec {names}.")
        for name in (name for name in self.read if name not in self.given):
            lines.append(
                f"Téléchargez `{name}` sur [Kaggle]({noshow.PAGE}), et placez-le dans ce dossier."
                if name == noshow.NAME
                else f"Cette édition du livre n'a pas pu produire `{name}`."
            )
        return "\n".join(lines)

    def _credits(self) -> list[str]:
        return [f"- {n} : {CREDITS.get(n, f'notre simulation, {CC_BY}')}." for n in self.given]

    def _how(self, name: str) -> str:
        return HOW_TO_RUN[PurePath(name).suffix].format(name=name, **self.install)

    def opening(self, name: str, solved: bool, carries_data: bool) -> Cell:
        solutions = f"Les corrigés sont à part, dans `{self.stem}-corriges{PurePath(name).suffix}`."
        if not self.has_solutions:
            solutions = "Elle ne contient pas d'exercice."
        paragraphs = [
            "Cette fiche est tirée du livre *La classification, sans se tromper*, auquel renvoient "
            "les numéros de chapitre et de section.\n"
            "Certaines erreurs y sont commises exprès : lisez le texte avant de copier le code.\n"
            + ("Cette version contient les corrigés." if solved else solutions),
            f"**Pour commencer.** {self._how(name)}",
            f"**Les données.** {self._data(carries_data)}",
        ]
        if carries_data:
            paragraphs.append("\n".join(self._credits()))
        return Cell("text", "\n\n".join(paragraphs))

    def note(self) -> str:
        last = " et leurs corrigés" if self.has_solutions else ""
        return (
            f"L'archive réunit le notebook, le script, un document Quarto pour R{last}. "
            f"Décompressez-la : chaque fichier dit comment le lancer. {self._data()}\n"
            "Le notebook et le script s'ouvrent aussi seuls, sur Colab par exemple"
            + (" : ils portent en eux les données que nous fournissons." if self.given else ".")
        )

    def readme(self) -> str:
        solutions = ["Les fichiers en « -corriges » y ajoutent les solutions : cherchez d'abord.\n"]
        return "\n".join(
            [
                "La classification, sans se tromper\n",
                "Décompressez toute l'archive, puis ouvrez l'un de ces fichiers.",
                "Chacun commence par ce qu'il faut installer, et par la façon de le lancer.\n",
                f"- {self.stem}.ipynb : le notebook Python, pour Jupyter.",
                f"- {self.stem}.qmd : le document Quarto en R, pour RStudio.",
                f"- {self.stem}.R : le même contenu, en script R.\n",
                *(solutions if self.has_solutions else []),
                f"{self._data()}\n",
                f"Le texte est sous licence {CC_BY}, et le code sous licence MIT.",
                *self._credits(),
                "",
            ]
        )
