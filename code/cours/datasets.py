"""Writes donnees/, the plain CSV files that the chapters read in both languages."""

import io
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from chiffres import Project, Versions, file_digest, write_if_changed
from cours import census, noshow

FOLDER = "donnees"
SPLITS = "decoupages.csv"
SIMULATIONS = sorted(Path(__file__).with_name("simulations").glob("[!_]*.py"))
MEASURES = [
    "rayon", "texture", "perimetre", "aire", "rugosite",
    "compacite", "concavite", "points_concaves", "symetrie", "dimension_fractale",
]  # fmt: skip
TITANIC = """
d <- titanic::titanic_train
write.csv(row.names = FALSE, na = "", data.frame(
  survie = d$Survived, classe = d$Pclass, sexe = ifelse(d$Sex == "female", "femme", "homme"),
  age = d$Age, fratrie_conjoint = d$SibSp, parents_enfants = d$Parch, tarif = d$Fare,
  port = ifelse(d$Embarked == "", NA, d$Embarked), billet = d$Ticket, nom = d$Name
))
"""


def titanic() -> bytes:
    return subprocess.run(["Rscript", "-e", TITANIC], capture_output=True, check=True).stdout


def iris() -> str:
    from sklearn.datasets import load_iris

    data = load_iris(as_frame=True)
    columns = ["longueur_sepale", "largeur_sepale", "longueur_petale", "largeur_petale"]
    frame = data.data.set_axis(columns, axis=1).assign(espece=data.target_names[data.target])
    return str(frame.to_csv(index=False))


def cancer() -> str:
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer(as_frame=True)
    columns = [f"{measure}{suffix}" for suffix in ("", "_erreur", "_max") for measure in MEASURES]
    return str(
        data.data.set_axis(columns, axis=1).assign(malin=1 - data.target).to_csv(index=False)
    )


def splits(csv: bytes) -> str:
    """R cannot redraw the first attempt's split, so it is handed it: one line an appointment."""
    import numpy as np
    import pandas as pd
    from sklearn.model_selection import train_test_split

    count = len(pd.read_csv(io.BytesIO(csv)))
    test = np.zeros(count, dtype=int)
    test[train_test_split(np.arange(count), test_size=0.25, random_state=89)[1]] = 1
    return pd.DataFrame({"test": test}).to_csv(index=False)


@contextmanager
def no_new_variables() -> Iterator[None]:
    """Importing scikit-learn sets some. Kernels would inherit them, and be stale next time."""
    before = set(os.environ)
    try:
        yield
    finally:
        for name in set(os.environ) - before:
            del os.environ[name]


def _write_data_sets(folder: Path) -> Iterator[Path]:
    print(f"cours: writing the data sets to {FOLDER}/", file=sys.stderr, flush=True)
    tables = {dataset.__name__: dataset() for dataset in (titanic, iris, cancer)}
    tables["communes"] = census.communes()
    for path in SIMULATIONS:
        for name, table in import_module(f"cours.simulations.{path.stem}").tables().items():
            tables[name] = table.to_csv(index=False)
    for name, csv in tables.items():
        write_if_changed(folder / f"{name}.csv", csv)
        yield folder / f"{name}.csv"


def _write_noshow(data: Path, folder: Path) -> list[Path]:
    rows, split = folder / noshow.NAME, folder / SPLITS
    if not (csv := noshow.obtain(data)):
        rows.unlink(missing_ok=True)
        split.unlink(missing_ok=True)
        return []
    write_if_changed(rows, csv)
    write_if_changed(split, splits(csv))
    return [rows, split]


@no_new_variables()
def prepare(project: Project) -> None:
    """Writes the files that are missing, edited, or made from something that has changed."""
    data, folder, memos = project.root / "data", project.root / FOLDER, project.memos
    code = [file_digest(path) for path in (Path(__file__), Path(noshow.__file__), *SIMULATIONS)]
    copies = [memos.file_digest(path) for path in noshow.candidates(data)]
    memos.keep_written("no-show file", [code, copies], lambda: _write_noshow(data, folder))
    titanic_version = Versions(project).version("r:titanic")
    inputs = [code, titanic_version, file_digest(Path(census.__file__)), census.package().name]
    memos.keep_written("data sets", inputs, lambda: _write_data_sets(folder))
