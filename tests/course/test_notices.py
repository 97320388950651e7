"""The site carries the notices of what it hands out."""

from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont

from chiffres import Memos
from cours.site import runtimes, vendor

ROOT = Path(__file__).resolve().parents[2]
PAGE = "theme/vendor/licences.html"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    gathered, site = (tmp_path_factory.mktemp(name) for name in ("vendor", "site"))
    vendor.gather(gathered, Memos(tmp_path_factory.mktemp("memos")))
    vendor.publish(gathered, site / vendor.FOLDER)
    return site


@pytest.fixture(scope="module")
def notices(site):
    return BeautifulSoup((site / PAGE).read_text(encoding="utf-8"), "lxml")


def test_the_licences_of_the_code_are_given_whole(site, notices):
    for path in (ROOT / "LICENSE", site / "theme/vendor/katex/LICENSE"):
        assert path.read_text(encoding="utf-8").strip() in notices.get_text()
    assert "The scikit-learn developers" in notices.get_text()


def test_the_slides_library_and_the_census_are_credited(site, notices):
    assert (site / "theme/vendor/reveal/reveal.js").is_file()
    licence = notices.find("h2", string="reveal.js").find_next("pre").get_text()
    assert "Hakim El Hattab" in licence and "Permission is hereby granted" in licence
    census = notices.find("code", string="communes.csv").parent
    assert "Source\xa0: Insee" in census.get_text() and census.select("a[href*='insee.fr']")


def test_what_runs_the_readers_code_has_its_licence_and_its_source(site, notices):
    text = " ".join(notices.get_text().split())
    for words in (
        "Mozilla Public License, version 2.0",
        "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2",
        "NumPy Developers",
        "GNU GENERAL PUBLIC LICENSE Version 3",
        "Marijn Haverbeke",
        "@lezer/python",
    ):
        assert words in text
    for source in ("pyodide/pyodide/tree/", "r-wasm/webr/tree/v"):
        assert notices.select(f"a[href*='{source}']")


@pytest.mark.parametrize(
    ("library", "symbol", "words"),
    [
        ("bzip2", b"BZ2_bzCompress", "Julian R Seward"),
        ("Emscripten", b"emscripten_", "The Emscripten Authors"),
        ("expat", b"expat_2.", "Expat maintainers"),
        ("HACL", b"Hacl_Hash_", "HACL* Contributors"),
        ("libffi", b"ffi_call", "Anthony Green"),
        ("liblzma", b"lzma_code", "Permission to use, copy, modify"),
        ("libmpdec", b"libmpdec", "Stefan Krah"),
        ("mimalloc", b"mimalloc: error", "Daan Leijen"),
        ("musl", b"__synccall", "Rich Felker"),
        ("zlib", b"deflate 1.", "Mark Adler"),
        ("zstd", b"ZSTD_compress", "Meta Platforms"),
    ],
)
def test_each_library_compiled_into_pyodide_has_its_notice(notices, library, symbol, words):
    assert symbol in (runtimes.MODULES / "pyodide/pyodide.asm.wasm").read_bytes()
    assert words in notices.find("summary", string=library).parent.pre.get_text()


def test_every_font_of_the_site_has_its_copyright_and_the_text_of_its_licence(site, notices):
    text = notices.get_text()
    fonts = [*site.rglob("*.woff2"), *site.rglob("*.ttf")]
    assert len(fonts) > 20
    assert [path.name for path in fonts if TTFont(path)["name"].getDebugName(0) not in text] == []
    assert "Reserved Font Name KaTeX_Main" in text
    assert "SIL OPEN FONT LICENSE Version 1.1" in text
    assert text.strip().endswith("OTHER DEALINGS IN THE FONT SOFTWARE.")


@pytest.mark.parametrize(
    ("file", "author", "licence"),
    [
        ("iris.csv", "Fisher", "licenses/by/4.0"),
        ("cancer.csv", "Wolberg", "licenses/by/4.0"),
        ("titanic.csv", "Hendricks", "publicdomain/zero/1.0"),
        ("decoupages.csv", "Hoppen", "licenses/by-nc-sa/4.0"),
    ],
)
def test_each_data_set_has_its_author_and_its_licence(notices, file, author, licence):
    entry = notices.find("code", string=file).parent
    assert author in entry.get_text()
    assert entry.select(f"a[href*='creativecommons.org/{licence}']")


def test_every_data_set_that_the_built_site_offers_has_a_notice(built_book, notices):
    offered = {path.name for path in built_book.rglob("*.csv")}
    assert "iris.csv" in offered
    assert offered <= {code.get_text() for code in notices.select("li code")}


def test_every_page_of_the_built_site_links_to_the_notices(built_book):
    assert (built_book / PAGE).is_file()
    for page in (built_book / "index.html", *built_book.glob("chapters/*.html")):
        links = BeautifulSoup(page.read_text(encoding="utf-8"), "lxml").select("footer a")
        assert (built_book / PAGE).resolve() in {
            (page.parent / link["href"]).resolve() for link in links
        }
