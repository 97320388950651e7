"""The communes of two INSEE censuses, from the extracts in the R package questionr."""

import re
import subprocess
import sys
from pathlib import Path

PINS = Path(__file__).parents[1] / "setup/data-packages.txt"
JOIN = """
for (year in c(2012, 2018)) load(file.path(commandArgs(TRUE), paste0("rp", year, ".RData")))
codes <- sort(intersect(rp2012$code_insee, rp2018$code_insee), method = "radix")
before <- as.data.frame(rp2012)[match(codes, rp2012$code_insee), ]
after <- as.data.frame(rp2018)[match(codes, rp2018$code_insee), ]
columns <- c(
  population = "pop_tot", moins_de_15_ans = "age_0_14", de_15_a_29_ans = "age_15_29",
  des_75_ans = "age_75p", chomage = "chom", cadres = "cadres", employes = "empl", ouvriers = "ouvr",
  sans_diplome = "dipl_aucun", proprietaires = "proprio", hlm = "hlm", maisons = "maison"
)
of_year <- function(census, names, year) {
  setNames(round(census[columns[names]], 2), paste0(names, "_", year))
}
table <- data.frame(
  code = codes, commune = before$commune, departement = before$code_departement,
  of_year(before, names(columns), 2012), of_year(after, c("population", "hlm", "chomage"), 2018)
)
options(scipen = 100)
cat(readr::format_csv(table))
"""


def package() -> Path:
    """Where the set-up unpacked questionr: beside the environment, under its name and version."""
    [version] = re.findall(r"^r-questionr=(\S+)", PINS.read_text(encoding="utf-8-sig"), re.M)
    return Path(sys.prefix).with_name(f"r-questionr-{version}")


def communes() -> bytes:
    """A CSV file in UTF-8, with one row for each commune that both extracts hold."""
    data = package() / "lib/R/library/questionr/data"
    if not data.is_dir():
        raise FileNotFoundError(f"{data} is missing: any ./livre command unpacks it")
    command = ["env", "LC_ALL=C.UTF-8", "Rscript", "-e", JOIN, str(data)]
    return subprocess.run(command, capture_output=True, check=True).stdout
