"""What the site takes from the environment is copied or made once, and is never stale."""

import json
import os

from chiffres import Memos
from cours.site import copies, runtimes, vendor


def dates(folder):
    return {path: path.stat().st_ctime_ns for path in folder.rglob("*") if path.is_file()}


def test_a_second_render_copies_and_makes_nothing(tmp_path, monkeypatch):
    def render():
        vendor.gather(tmp_path / "vendor", Memos(tmp_path / "memos"))
        vendor.publish(tmp_path / "vendor", tmp_path / "site")
        runtimes.publish(tmp_path / "site")

    render()
    before = dates(tmp_path)
    for module, maker in ((vendor, "notices"), (runtimes, "editor"), (vendor.cover, "svg")):
        monkeypatch.setattr(module, maker, None)
    render()
    assert dates(tmp_path) == before
    assert sum(path.stat().st_size for path in dates(tmp_path / "vendor")) < 5e6
    for runtime in json.loads((tmp_path / "site/moteurs.json").read_text()).values():
        files = (tmp_path / "site" / runtime["folder"]).iterdir()
        assert {path.name: path.stat().st_size for path in files} == runtime["sizes"]


def test_a_change_to_either_side_is_seen(tmp_path):
    source, copied, made = (tmp_path / name for name in ("source", "copied", "made"))

    def render():
        copies.copy(source, copied)
        copies.make(Memos(tmp_path / "memos"), made, [source], lambda: source.read_text().upper())
        return copied.read_text(), made.read_text()

    source.write_text("a")
    assert render() == ("a", "A")
    source.write_text("b")
    os.utime(source, (1, 1))
    assert render() == ("b", "B")
    copied.write_text("x")
    made.write_text("edited")
    assert render() == ("b", "B")
    copied.unlink()
    made.unlink()
    assert render() == ("b", "B")
