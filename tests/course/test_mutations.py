"""Breaks the real book in six ways, and counts what the gate catches. Run with -s for the counts.

Mutants of a kind go into one copy together, and each must get a finding of its own. Each is the
inverse of a check, so this shows that the checks reach the whole book. test_slips.py measures more.
"""

import json
import random
import re
from collections import Counter
from dataclasses import replace

from chiffres.book.pipeline import open_book
from chiffres.gate.paragraphs import by_key
from chiffres.parse.names import absolute
from chiffres.project.configuration import Project
from chiffres.run.schedule import Runner
from chiffres.run.store import Store

SEED = 0
# The rules let a typed date pass. docs/reference.md says so.
DATE = re.compile(r"\d\d?(er)?\s[^\W\d]+\s\d{4}")


def findings(copy, *kinds):
    options = [] if "published" in kinds else ["--sources"]
    check = copy.run("chiffres", "check", "--format", "json", *options)
    assert check.returncode == 1
    report = json.loads(check.stdout[check.stdout.index("{\n") :])
    return [finding for finding in report["findings"] if finding["kind"] in kinds]


def conclude(name, mutants, missed, known_misses=()):
    print(f"\n{name}: {len(mutants) - len(missed)} of {len(mutants)} caught")
    assert len(mutants) > 0
    assert missed == list(known_misses)


def wrong(text, draws):
    """Another last digit, and none of those that a formula's structure may hold."""
    last = list(re.finditer(r"\d", text))[-1]
    return (
        text[: last.start()]
        + draws.choice([d for d in "3456789" if d != last[0]])
        + text[last.end() :]
    )


def test_a_quoted_value_replaced_by_a_wrong_typed_one(book, copy_of_book):
    draws = random.Random(SEED)
    mutants = [q for q in book.quotations.values() if re.search(r"\d", q.text)]
    missed = []
    # In batches, so that two neighbours do not merge into one numeral.
    for batch in (mutants[start::3] for start in range(3)):
        originals = {q.quote.place.file: copy_of_book.read(q.quote.place.file) for q in batch}
        lines = {name: text.split("\n") for name, text in originals.items()}
        for quotation in batch:
            quote, place = quotation.quote, quotation.quote.place
            line, start, size = (
                lines[place.file][place.line - 1],
                place.col - 1,
                quote.end - quote.start,
            )
            assert line[start : start + size] == quote.passage.text[quote.start : quote.end]
            typed = wrong(quotation.text, draws).ljust(size)
            typed = typed.replace(" ", "~") if quote.context == "math" else typed
            lines[place.file][place.line - 1] = line[:start] + typed + line[start + size :]
        copy_of_book.write({name: "\n".join(text) for name, text in lines.items()})
        found = {(f["file"], f["line"], f["col"]) for f in findings(copy_of_book, "typed")}
        for quotation in batch:
            place = quotation.quote.place
            columns = range(place.col, place.col + len(quotation.text))
            if not any((place.file, place.line, column) in found for column in columns):
                missed.append(f"{place}: {quotation.text}")
        copy_of_book.write(originals)
    dates = [f"{q.quote.place}: {q.text}" for q in mutants if DATE.fullmatch(q.text)]
    conclude("typed number", mutants, sorted(missed), sorted(dates))


def name_of(unit, event):
    return absolute(event.get("name", ""), unit.prefix)


def rewrite_values(copy, change):
    """As if the code had given other results: they go into the cache, where the gate reads them."""
    book = open_book(Project.find(copy.root))
    store = Store(book.project)
    for unit, result in book.results.items():
        steps = [
            [
                event | {"value": change(unit, event)}
                if event["type"] in ("value", "inline")
                else event
                for event in events
            ]
            for events in result.steps
        ]
        changed = replace(result, steps=steps)
        if entry := store.entry(unit):
            store.save(unit, replace(entry, result=changed))
        if store.needs_committing(result):
            copy.write({store.committed_name(unit): changed.dump()})


def test_a_value_moved_by_one_displayed_unit(book, copy_of_book):
    readings = (q for each in book.quotations.values() for q in each.readings)
    quoted = by_key(q for q in readings if q.value.is_computed and len(q.quote.terms) < 3)
    steps = Counter()
    for quotation, *_ in quoted.values():
        kind, decimals = re.fullmatch(r"[+=]?([a-z]+)(\d?)!?", quotation.spec).groups()
        step = 10 ** -(int(decimals or 0) + 2 * (kind in ("pct", "pts")))
        if kind in ("sci", "auto"):
            step = abs(quotation.value.value) or 1
        steps[quotation.value.name] = max(steps[quotation.value.name], step)

    def move(unit, event):
        value = event["value"]
        return (
            f"{value}x"
            if isinstance(value, str)
            else round(value + (steps[name_of(unit, event)] or 1), 13)
        )

    rewrite_values(copy_of_book, move)
    moved = findings(copy_of_book, "drift", "reversal")
    found = {key for finding in moved for key in finding["keys"]}
    conclude("moved value", quoted, sorted(set(quoted) - found))


def test_a_claim_flipped(book, copy_of_book):
    claims = [mark for mark in book.marks if mark.kind == "claim"]
    for name in {claim.place.file for claim in claims}:
        text = re.sub(
            r"""(\.claim\s+if=)(["'])(.*?)\2""",
            r"\1\2not (\3)\2",
            copy_of_book.read(name),
            flags=re.S,
        )
        copy_of_book.write({name: text})
    found = findings(copy_of_book, "claim")
    caught = Counter(
        (f["file"], f["line"]) for f in found if f["message"].startswith("false claim")
    )
    missed = Counter((claim.place.file, claim.place.line) for claim in claims) - caught
    conclude("flipped claim", claims, list(missed.elements()))


def test_one_language_skewed(book, copy_of_book):
    """A name that is declared different is skewed too, and must get no finding."""
    pairs = {name: list(v.values()) for name, v in book.values.by_name.items() if len(v) == 2}
    compared = {name for name, twins in pairs.items() if not any(v.differs for v in twins)}

    def skew(unit, event):
        if unit.language != "r" or (name := name_of(unit, event)) not in pairs:
            return event["value"]
        python = book.values.get(name, "python").value
        tolerance = max(value.tolerance for value in pairs[name])
        return (
            f"{python}x"
            if isinstance(python, str)
            else python + tolerance + 1e-6 * max(1, abs(python))
        )

    rewrite_values(copy_of_book, skew)
    found = {f["message"].split("'")[1] for f in findings(copy_of_book, "agreement")}
    conclude("skewed language", compared, sorted(compared - found))
    assert found <= compared


def test_the_output_edited(copy_of_book):
    draws, mutants = random.Random(SEED), []
    span = re.compile(r'(<span class="chiffre" data-key="([^"]*)"[^>]*>)([^<]*\d[^<]*)')
    for path in sorted(copy_of_book.root.glob("_book/**/*.*")):
        name = path.relative_to(copy_of_book.root).as_posix()
        # A deck is cut from a page that was read back, so its bytes alone are checked.
        is_a_deck = path.parent.name == "diapositives" and path.suffix == ".html"
        if path.suffix == ".html" and not is_a_deck:
            text = path.read_text(encoding="utf-8")
            mutants += [(name, f"'{key}' reads") for key in {m[2] for m in span.finditer(text)}]
            path.write_text(
                span.sub(lambda m: m[1] + wrong(m[3].replace("&nbsp;", " "), draws), text)
            )
        elif is_a_deck or path.suffix in (".pdf", ".svg", ".ipynb", ".R"):
            mutants.append((name, "this file was edited"))
            path.write_bytes(path.read_bytes() + b"\n")
    found = findings(copy_of_book, "published")
    caught = {
        (f["file"], re.match(r"'.*' reads|this file was edited|", f["message"])[0]) for f in found
    }
    conclude("edited output", mutants, sorted(set(mutants) - caught))


def test_a_helper_or_a_data_file_changed(book, copy_of_book):
    """The units that read it must go stale, and they alone."""
    files = {
        name
        for result in book.results.values()
        for name, state in result.files.items()
        if state != "absent"
    }
    mutants, missed = sorted(name for name in files if (copy_of_book.root / name).is_file()), []
    assert {"code/cours/style.py", "donnees/titanic.csv"} <= set(mutants)
    for name in mutants:
        original = (copy_of_book.root / name).read_bytes()
        # A statement in Python and R, and a row in a table. Committed results ignore a blank line.
        copy_of_book.write({name: original + b"\n0\n"})
        runner = Runner(Project.find(copy_of_book.root), book.units)
        stale = {unit for group in runner.load_known(book.units) for unit in group.units}
        stale.update(runner.failures)
        if stale != {unit for unit, result in book.results.items() if name in result.files}:
            missed.append(name)
        copy_of_book.write({name: original})
    conclude("changed helper", mutants, missed)
