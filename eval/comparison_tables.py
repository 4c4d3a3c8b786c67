"""The Markdown tables of docs/comparison.md, from whichever results there are."""

from collections.abc import Callable

from comparison_runs import ABLATIONS, CRF, PROSE_SETS, PROTOCOL, VARIANTS, VERSE_SETS, Json, Run

COST = ["System", "Characters seen", "CPU minutes"]
# Break F1 on the NNLM paper's two test sets.
PAPER = {
    "clm6": "70.9 / 70.3",
    "clm1": "72.7 / 69.8",
    "clm1-j": "70.7 / 72.4",
    "clm1-s": "81.1 / 77.2",
    "crf": "73.1 / 74.6",
}


def table(header: list[str], rows: list[list[object]]) -> str:
    cells = [[f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *cells])


def seen(result: Json) -> str:
    return f"{sum(record['characters_seen'] for record in result['info']['training']) / 1e6:.1f}M"


def breaks(result: Json, sets: tuple[str, ...]) -> list[object]:
    return [result["breaks"][name] for name in sets]


def on_split(result: Json, *measures: str) -> list[object]:
    return [result["info"]["scores"][f"test split {measure}"] for measure in measures]


def rescorer_row(testset: str, result: Json) -> list[object]:
    gains = ["{:+.2f} ({:+.2f} to {:+.2f})".format(g["value"], *g["interval"]) for g in result["gains"]]
    speeds = [f"{round(speed, -3):,.0f}" for speed in result["speeds"]]
    return [f"`{testset}`", *(f"{f1:.2f}" for f1 in result["breaks"]), *gains, *speeds]


def tables(results: dict[str, Json]) -> dict[str, str]:
    def rows(runs: list[Run], cells: Callable[[Run, Json], list[object]]) -> list[list[object]]:
        done = [(run, results[run.name]) for run in runs if run.name in results]
        return [
            [run.label, seen(result), result["seconds"] / 60, *cells(run, result)] for run, result in done
        ]

    full_size = [
        [label, seen(results[name]), *breaks(results[name], PROSE_SETS), PAPER[in_paper]]
        for name, label, in_paper in (
            ("shipped", "Language model (CLM1-S)", "clm1-s"),
            ("crf", CRF.label, "crf"),
        )
        if name in results
    ]
    variants = rows(VARIANTS, lambda run, result: [*breaks(result, run.sets), PAPER[run.preset]])
    protocol = rows(PROTOCOL, lambda _, result: on_split(result, "break", "macro4", "weighted4"))
    ablations = rows(
        ABLATIONS, lambda _, result: on_split(result, "break", "mark", "macro4") + breaks(result, VERSE_SETS)
    )
    rescorer = [rescorer_row(*item) for item in results.get("rescorer", {}).items()]
    gains = ["Break alone", "With `--lm`", "Break gain", "Mark gain"]
    return {
        "nnlm": table([*COST[:2], *PROSE_SETS, "Paper, sets 1 / 2"], full_size),
        "variants": table([*COST, *VARIANTS[0].sets, "Paper, sets 1 / 2"], variants),
        "rescorer": table(["Set", *gains, "Characters/s alone", "With `--lm`"], rescorer),
        "protocol": table([*COST, "Break", "Macro", "Weighted"], protocol),
        "ablations": table([*COST, "Break", "Mark", "Macro", "shi break", "ci break"], ablations),
    }
