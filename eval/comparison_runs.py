"""The training runs of docs/comparison.md."""

from dataclasses import dataclass, replace
from typing import Any

Json = dict[str, Any]

PROSE_SETS = ("nanbu", "yuewei", "prose")
VERSE_SETS = ("shi", "ci")
CLASSICS = "chinese-classics/base-data"
# In both scripts and of all periods, so that folding and choosing by period have something to do.
MIXED_PROSE = tuple(f"{CLASSICS}/{shelf}" for shelf in ("biji", "mythology", "masters", "taoism"))
# The text of the shipped language model.
NOTEBOOKS = (*MIXED_PROSE[:2], "wenyuange/zi/笔记", "wenyuange/history/志存记录", "wenyuange/ji/小说")
DEVELOPMENT = {"test": 0.0, "hold_out": ["tao-an-meng-yi", "fu-sheng-liu-ji"]}
# The attention paper's part of chinese-poetry, less 论语, which holds text of the CCLUE test.
PAPERS_PART = ["曹操诗集", "楚辞", "宋词", "蒙学", "御定全唐詩", "诗经", "四书五经", "五代诗词", "元曲"]
# Half the presets' width, so that a run sees more text in its time.
NARROW = {"hidden": 64, "character_dim": 64, "head_dim": 16}
# Fixed here, so that the tables do not change with the trainer's defaults.
TRAINING = {
    "optimiser": "muon",
    "learning_rate": 6e-3,
    "embedding_rate": 0.15,
    "weight_decay": 0.07,
    "pair_decay": 1.0,
    "warmup_steps": 30,
    "boost": 3.0,
    "lanes": 36,
    "window": 128,
    # Each checkpoint scores the model, which would count as CPU time.
    "checkpoint_seconds": 1200,
}


@dataclass(frozen=True)
class Run:
    name: str
    label: str
    preset: str
    # Keys of the preset to change, by table.
    changes: dict[str, Json]
    sources: tuple[str, ...]
    sets: tuple[str, ...]
    # The room in all its batches together; 0 leaves the length to the preset.
    characters: int
    seed: int = 0


def language_model(preset: str) -> Run:
    corpus = {**DEVELOPMENT, "skip": ["liezi"], "judge": ""}
    changes: dict[str, Json] = {
        "model": {"hidden": 192, "output_dim": 96, "tagger": "fast"},
        "train": TRAINING,
        "corpus": corpus,
    }
    return Run(preset, preset.upper(), preset, changes, MIXED_PROSE, ("nanbu", "prose"), 4_000_000)


def on_poems(name: str, label: str, preset: str, model: Json, train: Json | None = None) -> Run:
    corpus = {"only": PAPERS_PART, "test": 0.05, "judge": ""}
    changes = {"model": NARROW | model, "train": TRAINING | (train or {}), "corpus": corpus}
    return Run(name, label, preset, changes, ("chinese-poetry",), VERSE_SETS, 3_000_000)


def on_lines(run: Run, label: str) -> Run:
    corpus = {"only": PAPERS_PART, "unit": "line", "judge": ""}
    return replace(
        run, name=f"{run.name}-lines", label=label, changes=run.changes | {"corpus": corpus}, sets=()
    )


def again(run: Run, label: str) -> Run:
    """The same run from another seed, which shows how much is chance."""
    return replace(run, name=f"{run.name}-again", label=label, seed=1)


NO_DECODER = {"decoder_layers": 0}
LOCAL = {**NO_DECODER, "attention": "local", "radius": 16}
MEMORY = {**NO_DECODER, "pairs": 200_000, "counts": 3_200_000}
BASELINE = on_poems("bilstm", "1. One BiLSTM layer (the baseline)", "bilstm", {})
GLOBAL = on_poems("global", "4. Row 2 + global attention", "attention", NO_DECODER)
CORE = on_poems("core", "5. Row 4 + three decoder layers (the core model)", "attention", {})

SHELVES = {**DEVELOPMENT, "shelves": ["笔记", "志存记录", "小说"]}
CRF = Run("crf", "CRF", "crf", {"corpus": SHELVES}, NOTEBOOKS, PROSE_SETS, 0)
VARIANTS = [language_model(preset) for preset in ("clm6", "clm1", "clm1-j", "clm1-s")]
ABLATIONS = [
    BASELINE,
    on_poems("deep", "2. Three layers", "bilstm", {"layers": 3}),
    on_poems("local", "3. Row 2 + local attention", "attention", LOCAL),
    GLOBAL,
    again(GLOBAL, "Row 4, another seed"),
    CORE,
    on_poems("memory", "6. Row 4 + word memory", "attention", MEMORY),
    on_poems("over", "7. Row 6 + over-sampling", "attention", MEMORY, {"rebalance": "over"}),
    on_poems("under", "8. Row 6 + under-sampling", "attention", MEMORY, {"rebalance": "under"}),
]
PROTOCOL = [
    on_lines(BASELINE, "Baseline, lines"),
    on_lines(CORE, "Core model, lines"),
    replace(BASELINE, label="Baseline, whole poems"),
    replace(CORE, label="Core model, whole poems"),
]
RUNS = [CRF, *VARIANTS, *ABLATIONS, *PROTOCOL[:2]]
