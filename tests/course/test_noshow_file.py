"""Reading and downloading the no-show file, on an invented table of the same shape."""

import gzip
import hashlib
import io
import os
import re
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from chiffres.base.findings import BookError
from chiffres.project.configuration import Project
from cours import datasets, noshow
from scratch import Scratch

ROW = "{}000000001,{},F,2001-01-01T08:00:00Z,2001-01-02T00:00:00Z,30,ÎLE,0,0,0,0,0,0,No\n"
CSV = noshow.HEADER + b"\n" + "".join(ROW.format(n, n) for n in range(1, 10)).encode()
EDITION = noshow.Edition(hashlib.sha256(CSV).hexdigest(), 9)


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"archive/{noshow.NAME}", content)
        archive.writestr(f"__MACOSX/archive/._{noshow.NAME}", "")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (noshow.NAME, CSV),
        (noshow.NAME, b"\xef\xbb\xbf" + CSV.replace(b"\n", b"\r\n")),
        ("mes données.CSV", CSV.rstrip()),
        ("archive (1).zip", zipped(CSV.replace(b"\n", b"\r\n"))),
        (f"{noshow.NAME}.gz", gzip.compress(CSV)),
        (f"téléchargé/archive/{noshow.NAME}", CSV),
        (f"{noshow.NAME}/{noshow.NAME}", CSV),
    ],
    ids=["csv", "bom and crlf", "renamed", "zip", "gzip", "subfolder", "folder named like it"],
)
def test_any_faithful_copy_gives_the_published_bytes(tmp_path, name, content):
    Scratch(tmp_path).write({name: content})
    assert noshow.obtain(tmp_path, EDITION) == CSV


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CSV[:400], "truncated: 4 rows of 9"),
        (zipped(CSV)[:200], "archive is truncated"),
        (gzip.compress(CSV)[:100], "archive is truncated"),
        (b"", "empty"),
        (b"a,b\n1,2\n", "different file"),
        (b"<!doctype html>", "web page"),
        (CSV.replace(b",30,", b",31,", 1), "different version"),
        (CSV.replace(b",", b";"), "spreadsheet, which changed its separators"),
        (CSV.replace(b"1000000001", b"1.00E+09"), "spreadsheet, which rounded the patient"),
        (
            re.sub(rb"2001-01-(..)T.{9}", rb"\1/01/2001", CSV),
            "spreadsheet, which rewrote the dates",
        ),
        (CSV.decode().encode("cp1252"), "spreadsheet, which saved its accents"),
        (CSV.decode().encode("utf-16"), "UTF-16"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_a_wrong_file_is_refused_with_its_cause_and_left_in_place(tmp_path, content, cause):
    (tmp_path / noshow.NAME).write_bytes(content)
    with pytest.raises(BookError, match=cause):
        noshow.obtain(tmp_path, EDITION)
    assert (tmp_path / noshow.NAME).read_bytes() == content


def test_an_altered_copy_is_refused_under_any_name_and_placed(tmp_path):
    Scratch(tmp_path).write({"data/a.csv": "a,b\n", "data/old/copy.csv": CSV[:400]})
    with pytest.raises(BookError, match="truncated") as refusal:
        noshow.obtain(tmp_path / "data", EDITION)
    assert refusal.value.finding.place.file == "data/old/copy.csv"


def test_a_change_to_a_copy_in_a_subfolder_is_noticed(tmp_path, monkeypatch):
    obtain = noshow.obtain
    monkeypatch.setattr(noshow, "obtain", lambda folder: obtain(folder, EDITION))
    monkeypatch.setattr(datasets, "splits", lambda csv: "test\n")
    book = Scratch.create(tmp_path, {"index.qmd": "# Essai\n", "data/archive/copy.csv": CSV})
    datasets.prepare(Project.find(tmp_path))
    assert (tmp_path / "donnees" / noshow.NAME).read_bytes() == CSV
    book.write({"data/archive/copy.csv": CSV[:400]})
    with pytest.raises(BookError, match="truncated"):
        datasets.prepare(Project.find(tmp_path))


class Answers(BaseHTTPRequestHandler):
    """Gives `server.answers` in turn, then repeats the last: a body, a status, or a mishap."""

    def do_GET(self):
        answers = self.server.answers
        answer = answers[min(len(self.server.asked), len(answers) - 1)]
        self.server.asked.append(self.path)
        if answer == "silence":
            time.sleep(0.6)
        elif isinstance(answer, int):
            self.send_error(answer, f"no {self.path}")
        elif answer != "hang up":
            self.send_response(200)
            self.send_header("Content-Length", len(CSV if answer == "cut" else answer))
            self.end_headers()
            self.wfile.write(CSV[:400] if answer == "cut" else answer)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(noshow, "RETRY_PAUSES_SECONDS", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Answers) as server:
        server.asked, server.host = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("NOSHOW_URL", f"http://{server.host}/file")
        yield server
        server.shutdown()


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.mark.parametrize("body", [CSV, zipped(CSV), gzip.compress(CSV)], ids=["csv", "zip", "gzip"])
def test_a_download_is_verified_and_kept(data, server, body):
    server.answers = [body]
    assert [noshow.obtain(data, EDITION) for _ in range(2)] == [CSV, CSV]
    assert len(server.asked) == 1


def test_unrelated_files_are_named_and_do_not_stop_the_download(data, server, capsys):
    Scratch(data).write({"notes.csv": "a,b\n1,2\n", f"{noshow.NAME}/lisez-moi.txt": "vide"})
    server.answers = [zipped(CSV)]
    assert noshow.obtain(data, EDITION) == CSV
    assert "data/notes.csv is not the no-show file" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("answer", "cause", "requests"),
    [
        (403, "HTTP 403 Forbidden", 1),
        (404, "HTTP 404 Not Found", 1),
        (b"\n<!doctype html><title>Sign in</title>", "web page", 1),
        (b'{"error": "sign in"}', "different file", 1),
        (zipped(CSV[:400]), "truncated", 1),
        (503, "HTTP 503 Service Unavailable", 3),
        ("cut", "connection was cut", 3),
    ],
    ids=["403", "404", "login page", "json", "wrong file", "503", "cut"],
)
def test_a_failed_download_says_why_and_leaves_no_file(
    data, server, capsys, answer, cause, requests
):
    server.answers = [answer]
    assert noshow.obtain(data, EDITION) is None
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert len(server.asked) == requests
    assert [path.name for path in data.iterdir()] == [".download-failed"]


def test_a_closed_port_is_named_as_the_cause(data, server, capsys):
    server.shutdown()
    server.server_close()
    assert noshow.obtain(data, EDITION) is None
    assert "Connection refused" in capsys.readouterr().err


@pytest.mark.parametrize("mishap", [429, 502, "cut", "hang up", "silence"])
def test_a_transient_failure_is_retried(data, server, monkeypatch, mishap):
    monkeypatch.setattr(noshow, "TIMEOUT_SECONDS", 0.5)
    server.answers = [mishap, CSV]
    assert noshow.obtain(data, EDITION) == CSV


def test_after_a_failure_the_network_is_left_alone_until_the_advice_is_followed(
    data, server, capsys
):
    server.answers = [403, CSV]
    assert [noshow.obtain(data, EDITION) for _ in range(3)] == [None] * 3
    assert len(server.asked) == 1
    last = capsys.readouterr().err.splitlines()[-1]
    assert "HTTP 403" in last
    (data.parent / re.search(r"delete (\S+)", last)[1]).unlink()
    assert noshow.obtain(data, EDITION) == CSV


@pytest.mark.parametrize("change", ["an hour", "another token", "damaged note", "the file"])
def test_a_remembered_failure_gives_way_to(data, server, monkeypatch, change):
    server.answers = [403, CSV]
    assert noshow.obtain(data, EDITION) is None
    match change:
        case "an hour":
            os.utime(data / ".download-failed", (time.time() - 3601,) * 2)
        case "another token":
            monkeypatch.setenv("NOSHOW_URL", f"http://{server.host}/file?token=2")
        case "damaged note":
            (data / ".download-failed").write_text("[")
        case "the file":
            (data / "copy.csv").write_bytes(CSV)
    assert noshow.obtain(data, EDITION) == CSV


@pytest.mark.parametrize(
    ("url", "answer"),
    [
        *(
            ("http://me:SECRET@{}/SECRET/file?token=SECRET", answer)
            for answer in (403, 503, "hang up", b"<html>")
        ),
        ("me:SECRET@{}/file?token=SECRET", 403),
        ("http://me:SECRET@{}SECRET/file", 403),
    ],
)
def test_the_address_is_neither_printed_nor_stored(data, server, monkeypatch, capsys, url, answer):
    server.answers = [answer]
    monkeypatch.setenv("NOSHOW_URL", url.format(server.host))
    assert [noshow.obtain(data, EDITION) for _ in range(2)] == [None, None]
    printed = "".join(capsys.readouterr())
    assert "NOSHOW_URL" in printed
    assert "SECRET" not in printed + (data / ".download-failed").read_text()


def test_the_real_file_is_downloaded_whole(data, server, noshow_csv):
    server.answers = [zipped(noshow_csv.read_bytes())]
    assert noshow.obtain(data).count(b"\n") == 1 + 110_527
