"""What a kernel and its driver say to each other.

The driver sends one request at a time, as a line of JSON: `[method, argument]`. The kernel answers
with any number of messages, one a line, and ends with DONE, or with FAULT if the request failed.
A message is Jupyter's, or holds one of the events below. For a Python chunk with `#| record: [x]`:

    > ["prepare", {"table": false, "error": false, "sized": false, "figures": [[7, 5, "svg", 96]]}]
    < {"msg_type": "chiffres_done", "content": {}}
    > ["cell", "x = 6 * 7"]
    < {"msg_type": "chiffres_done", "content": {}}
    > ["record_listed", [["x", "x"]]]
    < {"msg_type": "chiffres_event",
       "content": {"type": "value", "name": "x", "value": 42, "tolerance": 0, "line": 0}}
    < {"msg_type": "chiffres_done", "content": {}}

| Kernel | Methods, in the order of a run |
|---|---|
| both | `start` first; then at any time `report`, `can_fork`, `checkpoint`, `environment` |
| Python | for each chunk `prepare`, `cell`, `record_listed`; for inline code `inline` |
| R | `knit`, `parse`; for each chunk `chunk`, `close`; for inline code `inline`; last `page` |

The events of a run are stored as they are in committed results, so their keys are a stored format.
A new type of event needs no new format number, since readers select events by type. Pages are
rendered again when events change, so an event must be the same on every run and every machine:
send a measurement, such as time or memory, in `KernelReport` instead.
"""

from typing import Any, Literal, NotRequired, TypedDict

from chiffres.base.formats import Scalar

# The types of our own messages. The others are Jupyter's.
EVENT, DONE, FAULT = "chiffres_event", "chiffres_done", "chiffres_fault"

Message = dict[str, Any]
# Width, height, kind of file and dots per inch.
Drawing = tuple[float, float, str, float]
Chance = Literal["clock", "draw"]


class Start(TypedDict):
    """The argument of `start`."""

    # "python" or "r"; then the book's human language, as "fr".
    language: str
    lang: str
    # For Python: the settings of Quarto's hidden first cell, and the folders to import from.
    setup: dict[str, Any]
    path: list[str]
    # The folder of Quarto's resources, and the one in which the chunks run.
    share: str
    directory: str
    # Whether this run is for `chiffres seeds`.
    shifts_seeds: bool


class StepRequest(TypedDict, total=False):
    """All that a kernel is told of a chunk or of inline code, besides the code."""

    # Each name under `#| record:`, with its expression.
    record: list[list[str]]
    # Whether a data frame is shown as a table in the book's number format.
    table: bool
    # For Python: whether an error is shown and not fatal, whether the chunk sets its figure's
    # size, and how each format wants that figure.
    error: bool
    sized: bool
    figures: list[Drawing]
    # For R: the chunk's fence and option lines, which knitr parses.
    head: list[str]
    # For inline code, with whether its text is Markdown.
    inline: bool
    markdown: bool
    # Under `chiffres seeds`: the number of the run, or 0 to leave seeds as they are.
    seed_run: int


class Recorded(TypedDict):
    """One recorded number or text. Lines count from 1 in a chunk; 0 is its `record` option."""

    type: Literal["value"]
    name: str
    value: Scalar
    tolerance: float
    line: int
    differs: NotRequired[str]
    format: NotRequired[str]
    # The name of the container that it is a member of.
    of: NotRequired[str]


class Missing(TypedDict):
    """The members of a recorded container that have no value: "missing" or "infinite", by name."""

    type: Literal["missing"]
    members: dict[str, str]


class Inline(TypedDict):
    """What inline code gave."""

    type: Literal["inline"]
    value: Scalar
    markdown: NotRequired[bool]
    # For a number: what stock Quarto writes for it, in each format or once for all.
    texts: NotRequired[list[str]]
    # The rank and the value for each format in which it gave something else.
    by_format: NotRequired[list[list[Any]]]


class HandedOver(TypedDict):
    """The R variables that a Python chunk's `in-r` option gave, by name: see in_r.R."""

    type: Literal["variables"]
    value: dict[str, Any]


class Error(TypedDict):
    type: Literal["error"]
    text: str
    line: int


class Warned(TypedDict):
    type: Literal["warning"]
    text: str
    line: int


class UsedChance(TypedDict):
    """The author's code read the clock, or drew random numbers with no seed."""

    type: Literal["chance"]
    source: Chance
    line: int


class Reseeded(TypedDict):
    """A seed was shifted for `chiffres seeds`."""

    type: Literal["reseeded"]


class Output(TypedDict):
    """An output of a Python chunk. Its other keys are nbformat's, and depend on `output_type`."""

    type: Literal["output"]
    output_type: str
    name: NotRequired[str]
    text: NotRequired[str]
    data: NotRequired[dict[str, Any]]
    metadata: NotRequired[dict[str, Any]]
    ename: NotRequired[str]
    evalue: NotRequired[str]
    traceback: NotRequired[list[str]]


class Layout(TypedDict, total=False):
    """What knitr made of a chunk, or of a page's header, for one output format."""

    markdown: str
    # For a chunk: the fields of a `Shown` for each output, and whether its code is shown.
    shown: list[dict[str, Any]]
    echoed: bool
    # For a header: the HTML that loads the widgets' libraries.
    header: str
    # The files that it wrote, in base64, by their path in the project. R sends none as `[]`.
    files: dict[str, str]


class Knitted(TypedDict):
    """An R chunk as knitr laid it out."""

    type: Literal["knitted"]
    layouts: list[Layout]
    # The options' texts that R code computed, which are not typed numbers.
    computed_captions: list[str]


class Headers(TypedDict):
    """What the widgets of an R page need."""

    type: Literal["headers"]
    layouts: list[Layout]
    # Whether the author's code asked knitr which format it serves.
    asked_format: NotRequired[bool]


class Widgets(TypedDict):
    """The state of a Python page's Jupyter widgets."""

    type: Literal["widgets"]
    state: dict[str, Any]


class Stopped(TypedDict):
    """An R chunk called `knitr::knit_exit`."""

    type: Literal["stopped"]


class Migrated(TypedDict):
    """Never sent: it marks a result that was read from format 1."""

    type: Literal["migrated"]


Event = (
    Recorded | Missing | Inline | Error | Warned | UsedChance | Reseeded | Output
    | Knitted | Headers | Widgets | Stopped | Migrated | HandedOver
)  # fmt: skip


class KernelReport(TypedDict):
    """The answer to `report`: what the run has used so far that no system call shows."""

    type: Literal["report"]
    # Python's top-level modules, or R's namespaces as `r:name`.
    packages: list[str]
    # The variables asked for, and those that R set as it started.
    variables: list[str]
    defaults: dict[str, str]
    # The last part of each module's name that was looked for, and where Python looks.
    modules: list[str]
    import_folders: list[str]


class CanFork(TypedDict):
    type: Literal["can_fork"]
    answer: bool


class Resumed(TypedDict):
    """The first message of a kernel that a checkpoint has forked."""

    type: Literal["resumed"]
    pid: int
