"""The first cells of a worksheet, which let it run alone in an empty folder, as on Colab.

They stop with a plain message if a library is too old, write the data files that the worksheet
carries, and say where to get the no-show file if it is needed and missing. They use no library,
and define no name that the lesson uses.
"""

import base64
import bz2
from collections.abc import Iterable, Mapping
from functools import cache

from cours import noshow
from cours.datasets import FOLDER as DATA
from cours.notebooks.sheet import Cell

# R's console refuses a line of more than 4,094 bytes.
LINE_LENGTH = 2000

VERSIONS = {
    "python": """# @title Vérifier les versions : {summary}
def verifier_les_versions(minimales):
    import platform
    import re
    from importlib import metadata

    def nombres(version):
        return [int(nombre) for nombre in re.findall(r"\\d+", version)]

    ecarts, a_installer = [], []
    for nom, minimale in minimales.items():
        try:
            version = platform.python_version() if nom == "Python" else metadata.version(nom)
        except metadata.PackageNotFoundError:
            version = ""
        if nombres(version) < nombres(minimale):
            etat = f"vous avez la version {{version}}" if version else "il n'est pas installé"
            ecarts.append(f"Il faut {{nom}} {{minimale}} ou plus récent, et {{etat}}.")
            if nom != "Python":
                a_installer.append(f'"{{nom}}>={{minimale}}"')
    if ecarts:
        ecarts.append("Sinon, le code peut échouer, ou donner d'autres résultats sans prévenir.")
        if a_installer:
            ecarts.append("Exécutez cette ligne dans une cellule, puis redémarrez le noyau :")
            ecarts.append("%pip install " + " ".join(a_installer))
        raise RuntimeError("\\n".join(ecarts))


verifier_les_versions({{{entries}}})""",
    "r": """# Vérifier les versions : {summary}
local({{
  minimales <- c({entries})
  ecarts <- a_installer <- character()
  for (nom in names(minimales)) {{
    version <- tryCatch(if (nom == "R") getRversion() else packageVersion(nom),
                        error = function(erreur) NULL)
    if (is.null(version) || version < minimales[[nom]]) {{
      etat <- if (is.null(version)) "il n'est pas installé" else
        paste("vous avez la version", version)
      ecarts <- c(ecarts, sprintf("Il faut %s %s ou plus récent, et %s.",
                                  nom, minimales[[nom]], etat))
      if (nom != "R") a_installer <- c(a_installer, nom)
    }}
  }}
  if (length(ecarts) > 0) {{
    stop(call. = FALSE, paste(collapse = "\\n", c(
      ecarts,
      "Sinon, le code peut échouer, ou donner d'autres résultats sans prévenir.",
      if (length(a_installer) > 0) {{
        sprintf("Exécutez install.packages(%s), puis redémarrez R.", deparse(a_installer, 500))
      }}
    )))
  }}
}})""",
}
VERSION_ENTRY = {"python": '"{}": "{}"', "r": '{} = "{}"'}

WRITE_FILES = {
    "python": """# @title Écrire les données dans le dossier {folder} : {names}
def ecrire_les_donnees(fichiers):
    import base64
    import bz2
    from pathlib import Path

    Path("{folder}").mkdir(exist_ok=True)
    for nom, contenu in fichiers.items():
        chemin = Path("{folder}", nom)
        if not chemin.exists():
            chemin.write_bytes(bz2.decompress(base64.b64decode(contenu)))


# Chaque fichier est compressé, puis écrit en base 64 : il n'y a rien à y lire.
ecrire_les_donnees({{{entries}}})""",
    "r": """# Écrire les données dans le dossier {folder} : {names}
# Exécutez ce bloc d'un seul coup. Vous pouvez ensuite le replier : il n'y a rien à y lire.
local({{
  decoder_base64 <- function(texte) {{
    chiffres <- match(strsplit(texte, "")[[1]], c(LETTERS, letters, 0:9, "+", "/"))
    bits <- matrix(intToBits(chiffres[!is.na(chiffres)] - 1L), 32)[6:1, ]
    packBits(matrix(bits[seq_len(length(bits) %/% 8 * 8)], 8)[8:1, ])
  }}
  fichiers <- c({entries})
  dir.create("{folder}", showWarnings = FALSE)
  for (nom in names(fichiers)) {{
    chemin <- file.path("{folder}", nom)
    if (!file.exists(chemin)) {{
      writeBin(memDecompress(decoder_base64(fichiers[[nom]]), "bzip2"), chemin)
    }}
  }}
}})""",
}
FILE_ENTRY = {"python": '"{}": """\n{}\n"""', "r": '"{}" = "\n{}\n"'}

FIND_NOSHOW = {
    "python": """# @title Vérifier que {name} est dans le dossier {folder}
def chercher_les_rendez_vous():
    from pathlib import Path

    Path("{folder}").mkdir(exist_ok=True)
    if not Path("{folder}/{name}").exists():
        raise FileNotFoundError(
            "Il manque {name}, que nous ne distribuons pas.\\n"
            "Téléchargez-le sur {page}\\n"
            f"Décompressez-le dans {{Path('{folder}').resolve()}}, puis relancez cette cellule.\\n"
            "Sur Colab, glissez-le dans ce dossier, depuis le panneau « Fichiers »."
        )


chercher_les_rendez_vous()""",
    "r": """# Vérifier que {name} est dans le dossier {folder}
dir.create("{folder}", showWarnings = FALSE)
if (!file.exists("{folder}/{name}")) {{
  stop(call. = FALSE,
       "Il manque {name}, que nous ne distribuons pas.\\n",
       "Téléchargez-le sur {page}\\n",
       "Décompressez-le dans ", normalizePath("{folder}"), ", puis recommencez.")
}}""",
}


@cache
def _packed(content: bytes) -> str:
    """With bzip2, which both languages read unaided."""
    text = base64.b64encode(bz2.compress(content)).decode()
    return "\n".join(text[i : i + LINE_LENGTH] for i in range(0, len(text), LINE_LENGTH))


def _entries(form: str, pairs: Iterable[tuple[str, str]]) -> str:
    return ", ".join(form.format(*pair) for pair in pairs)


def preamble(
    language: str, least: Mapping[str, str], carried: Mapping[str, bytes], needs_noshow: bool
) -> list[Cell]:
    """`least` gives a version for each name, and `carried` the content of each data file.

    The cells never overwrite a file that the reader already has.
    """
    codes = []
    if least:
        entries = _entries(VERSION_ENTRY[language], least.items())
        summary = _entries("{} ≥ {}", least.items())
        codes.append(VERSIONS[language].format(summary=summary, entries=entries))
    if carried:
        packed = ((name, _packed(content)) for name, content in carried.items())
        entries, names = _entries(FILE_ENTRY[language], packed), ", ".join(carried)
        codes.append(WRITE_FILES[language].format(folder=DATA, names=names, entries=entries))
    if needs_noshow:
        codes.append(FIND_NOSHOW[language].format(folder=DATA, name=noshow.NAME, page=noshow.PAGE))
    return [Cell("code", code, is_folded=True) for code in codes]
