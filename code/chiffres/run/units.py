"""The unit of execution: one language of one chapter, as a list of steps."""

import json
import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from chiffres.base.files import digest
from chiffres.base.findings import BookError, Place
from chiffres.base.yamls import strings_in
from chiffres.kernel.protocol import Drawing, StepRequest
from chiffres.parse.blocks import LANGUAGES, Chapter, Chunk
from chiffres.parse.markup import Quote
from chiffres.parse.options import DEFAULTS, Options
from chiffres.project.configuration import Project
from chiffres.project.quarto import Format

SET_FOR_A_PAGE = ("message", "timeout")
# The variant of a Python unit that draws figures with R's variables.
IN_R = ".in-r"


def options_in(format: Format, chunk: Chunk | None = None) -> Options:
    """A chunk's own options over those of its page in this format."""
    page = {key: format["metadata"][key] for key in SET_FOR_A_PAGE if key in format["metadata"]}
    options = DEFAULTS | page | format["execute"] | (chunk.written if chunk else {})
    # An SVG is sharp on any screen, and its text can be read back.
    options["fig-format"] = str(options.get("fig-format", "svg")).replace("retina", "svg")
    return options


def drawing(options: Options) -> Drawing:
    return options["fig-width"], options["fig-height"], options["fig-format"], options["fig-dpi"]


@dataclass(eq=False)
class Step:
    """One piece of code for a kernel to run."""

    code: str
    # A chunk, a piece of inline code, or the place of the project's set-up code.
    origin: Chunk | Quote | Place
    # All that the kernel is told besides the code. It is part of the unit's key.
    request: StepRequest = field(default_factory=StepRequest)
    # Its place among the page's steps of both languages. Set-up code comes before all.
    rank: int = -1
    # The Python chunk whose `in-r` option it is.
    variables_for: Chunk | None = None

    @property
    def options(self) -> Options:
        return self.origin.options if isinstance(self.origin, Chunk) else DEFAULTS

    @property
    def varies(self) -> bool:
        """Whether the author says that what it gives differs on each run."""
        return not isinstance(self.origin, Place) and bool(self.origin.varies)

    def place(self, line: int = 1) -> Place:
        if isinstance(self.origin, Chunk):
            # Line 0 is where a chunk's `record` option is evaluated.
            return self.origin.code.place(line) if line else self.origin.place_of("record")
        return self.origin.place if isinstance(self.origin, Quote) else self.origin

    def line(self, number: int) -> str:
        return "".join(self.code.split("\n")[number - 1 : number]).strip()


@dataclass(eq=False)
class Unit:
    """All the code of one language in one chapter. It runs in a kernel of its own."""

    chapter: str
    language: str
    directory: str
    lang: str
    import_path: list[str]
    steps: list[Step]
    # What the kernel is told once, for all steps.
    settings: dict[str, Any]
    prefix: str = ""
    # Tells apart the runs of one unit under other seeds, or with R's variables.
    variant: str = ""
    # For R, the page's whole front matter, which rmarkdown offers as `metadata`.
    front_matter: tuple[str, ...] = ()

    def __str__(self) -> str:
        what = "figures" if self.variant == IN_R else self.language
        return f"{self.chapter} ({what})"

    @property
    def slug(self) -> str:
        return f"{self.chapter.removesuffix('.qmd')}.{self.language}{self.variant}"

    @property
    def place(self) -> Place:
        return next(step.place() for step in self.steps if not isinstance(step.origin, Place))

    @property
    def setting(self) -> list[object]:
        """All that its result depends on in the sources, besides its steps."""
        return [self.language, self.directory, self.lang, self.import_path, self.settings]

    @cached_property
    def key(self) -> str:
        """A digest of all that its result depends on in the sources. Committed results hold it."""
        return digest(*self.setting, [(step.code, step.request) for step in self.steps])

    @property
    def key_with_front_matter(self) -> str:
        """The key of a result whose R code read `metadata`."""
        return replace(self, settings=self.settings | {"front_matter": self.front_matter}).key


def takes_parameters(chunk: Chunk) -> bool:
    return chunk.code.language == "python" and "parameters" in strings_in(chunk.written.get("tags"))


def code_of(chunk: Chunk, project: Project) -> str:
    """The chunk's code, followed by the values of `-P` if it holds the page's parameters."""
    code, params = chunk.code.text, project.invocation.params
    if params and takes_parameters(chunk):
        lines = [f"{name} = {value!r}" for name, value in params.items() if name.isidentifier()]
        code += "\n\n# Injected Parameters\n" + "\n".join(lines)
    return code


def _python_request(chunk: Chunk | None, chapter: Chapter) -> StepRequest:
    options = [options_in(format, chunk) for format in chapter.formats.values()]
    return {
        "table": bool(chunk and chunk.wants_table),
        "error": any(each["error"] for each in options) and chunk is not None,
        "sized": bool(chunk and {"fig-width", "fig-height"} & set(chunk.written)),
        "figures": list(dict.fromkeys(map(drawing, options))),
    }


def _r_request(chunk: Chunk | None, chapter: Chapter) -> StepRequest:
    is_plain = all(
        f["execute"].get("df-print", "default") == "default" for f in chapter.formats.values()
    )
    head = chunk.head if chunk else ["```{r, include=FALSE}"]
    return {
        "table": bool(chunk and chunk.wants_table and is_plain),
        "head": [line for line in head if not line.startswith("#| timeout:")],
    }


def _python_settings(chapter: Chapter, _project: Project) -> dict[str, Any]:
    format = next(iter(chapter.formats.values()))
    options = options_in(format)
    return dict(
        zip(("fig_width", "fig_height", "fig_format", "fig_dpi"), drawing(options), strict=True)
    ) | {
        "interactivity": options.get("ipynb-shell-interactivity") or "",
        "plotly_connected": options.get("plotly-connected", True),
        "is_dashboard": format["identifier"].get("base-format") == "dashboard",
        "is_shiny": False,
        "run_path": "",
    }


def _for_knitr(format: Format) -> str:
    options, knitr = options_in(format), dict(format["metadata"].get("knitr") or {})
    if "message" in format["execute"] | format["metadata"]:
        knitr["opts_chunk"] = {"message": options["message"]} | knitr.get("opts_chunk", {})
    execute = format["execute"] | {"fig-format": options["fig-format"], "cache": False}
    execute.pop("timeout", None)
    return json.dumps(
        format | {"execute": execute, "metadata": format["metadata"] | {"knitr": knitr}}
    )


def _r_settings(chapter: Chapter, project: Project) -> dict[str, Any]:
    declared = chapter.metadata.get("params") or {}
    return {
        "formats": [_for_knitr(format) for format in chapter.formats.values()],
        # The other keys count only if code reads `metadata`: see `Unit.front_matter`.
        "front_matter": [text for key, text in chapter.yaml.items() if key == "params"],
        "params": {k: v for k, v in project.invocation.params.items() if k in declared},
        "page": os.path.normpath(Path(chapter.name).with_suffix(".qmd")),
        "has_ojs": "{ojs" in chapter.text,
    }


def is_evaluated(chunk: Chunk, chapter: Chapter) -> bool:
    """Whether the chunk runs for at least one of the chapter's formats."""
    options = (options_in(format, chunk) for format in chapter.formats.values())
    return any(each["eval"] and each.get("enabled") is not False for each in options)


def _in_r_step(chunk: Chunk, chapter: Chapter, rank: int) -> Step:
    """The R step that gives a Python chunk the variables of its `in-r` option."""
    place = chunk.place_of("in-r")
    has_r = any(c.code.language == "r" and is_evaluated(c, chapter) for c in chapter.chunks)
    if chunk.code.language != "python" or not has_r:
        raise BookError(place, "'in-r' is for a Python chunk, in a chapter that runs R chunks")
    code = f".chiffres_hand_over(local({{\n{chunk.written['in-r']}\n}}))"
    return Step(code, place, {"inline": True, "markdown": False}, rank, chunk)


def units_of(chapter: Chapter, project: Project) -> list[Unit]:
    """One unit for each language that the chapter runs, Python first."""
    steps: dict[str, list[Step]] = {language: [] for language in LANGUAGES}
    requests = {"python": _python_request, "r": _r_request}
    needed, ranks = set(), count()
    for block in chapter.in_order():
        if isinstance(block, Chunk):
            # knitr runs the other languages, and lays out the chunks that it does not run.
            language = "python" if block.code.language == "python" else "r"
            request = requests[language](block, chapter)
            step = Step(code_of(block, project), block, request, next(ranks))
            if is_evaluated(block, chapter):
                needed.add(language)
                if block.records:
                    step.request["record"] = [[i.name, i.expression] for i in block.records]
            if language == "r" or is_evaluated(block, chapter):
                steps[language].append(step)
            if "in-r" in block.written and is_evaluated(block, chapter):
                steps["r"].append(_in_r_step(block, chapter, next(ranks)))
        else:
            for quote in (quote for quote in block.quotes if quote.language):
                request = {"inline": True, "markdown": quote.is_markdown}
                steps[quote.language].append(Step(quote.expression, quote, request, next(ranks)))
                needed.add(quote.language)

    units = []
    directory, path = project.working_dir(chapter.name), project.settings.get("path", [])
    for language in sorted(needed):
        if setup := project.settings.get("setup", {}).get(language):
            request = requests[language](None, chapter)
            steps[language].insert(0, Step(setup, project.place_of("setup:"), request))
        settings = (_r_settings if language == "r" else _python_settings)(chapter, project)
        where = chapter.name, language, directory, project.lang, path
        unit = Unit(*where, steps[language], settings, chapter.prefix)
        if language == "r":
            unit.front_matter = tuple(chapter.yaml.values())
        units.append(unit)
    return units
