#!/usr/bin/env python3
"""A weak BERT baseline, and a check of judou's BERT against Python's transformers.

  bert_baseline.py train MODEL PATH... [--seconds N]   fine-tune, and save in the folder MODEL
  bert_baseline.py check MODEL PATH... --judou BIN     compare the stops and confidences of the two

Each PATH is a file with a punctuated paragraph a line, or a folder of such Markdown files.
Only the top layers learn, so that minutes on a CPU are enough to get a working punctuator.
"""

import argparse
import json
import random
import re
import subprocess
import time
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer, PreTrainedTokenizerBase

BASE = "google-bert/bert-base-chinese"
LABELS = ["O", *"，。、；：？！"]
PAIRED = "“”‘’「」『』《》"
CLEAN = re.compile(f"[一-鿿，。、；：？！{PAIRED}]+")
WINDOW, BATCH, TRAINED_LAYERS, LEARNING_RATE = 62, 8, 3, 3e-4


def split(line: str) -> tuple[str, list[int]]:
    """The characters of a line, and the label of each."""
    chars, labels = "", list[int]()
    for c in line:
        if c in LABELS[1:]:
            if labels and not labels[-1]:
                labels[-1] = LABELS.index(c)
        elif c not in PAIRED:
            chars += c
            labels.append(0)
    return chars, labels


def encode(tokenizer: PreTrainedTokenizerBase, chars: str) -> list[int]:
    return list(tokenizer.convert_tokens_to_ids(["[CLS]", *chars, "[SEP]"]))


def train(lines: list[str], out: Path, seconds: float) -> None:
    random.seed(0)
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(BASE)
    model = AutoModelForTokenClassification.from_pretrained(BASE, id2label=dict(enumerate(LABELS)))
    model.bert.requires_grad_(False)
    model.bert.encoder.layer[-TRAINED_LAYERS:].requires_grad_(True)
    optimiser = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], fused=True)
    passages = [passage for passage in map(split, lines) if len(passage[0]) >= WINDOW]
    started, seen = time.process_time(), 0
    while (done := (time.process_time() - started) / seconds) < 1:
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(done * 20, 1 - done)
        ids, targets = [], []
        for chars, labels in random.choices(passages, k=BATCH):
            start = random.randrange(len(chars) - WINDOW + 1)
            ids.append(encode(tokenizer, chars[start : start + WINDOW]))
            targets.append([-100, *labels[start : start + WINDOW], -100])
        with torch.autocast("cpu", torch.bfloat16):
            loss = model(torch.tensor(ids), labels=torch.tensor(targets)).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        seen += BATCH * WINDOW
    model.save_pretrained(out)
    tokenizer.save_pretrained(out)
    print(json.dumps({"cpu_seconds": seconds, "characters_seen": seen}))


def check(lines: list[str], folder: Path, judou: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(BASE)
    model = AutoModelForTokenClassification.from_pretrained(folder)
    # judou folds the glyphs that BERT lacks and cuts long texts into windows; neither is under test.
    texts = [chars for chars, _ in map(split, lines) if 20 <= len(chars) <= 300]
    texts = [text for text in texts if tokenizer.unk_token_id not in encode(tokenizer, text)][:20]
    command = [judou, "tag", "--model", str(folder), "--lines", "paragraph", "--format", "jsonl"]
    output = subprocess.run(
        command, input="\n".join(texts), capture_output=True, check=True, encoding="utf-8"
    )
    ours = [mark["confidence"] for line in output.stdout.splitlines() for mark in json.loads(line)["marks"]]
    theirs = []
    for text in texts:
        with torch.no_grad():
            rows = model(torch.tensor([encode(tokenizer, text)])).logits[0, 1:-1].softmax(-1)
        theirs += [float(row[1:].max()) for row in rows[:-1] if row[0] < 0.5]
        theirs.append(max(float(rows[-1, LABELS.index(stop)]) for stop in "。？！"))
    difference = max(abs(a - b) for a, b in zip(ours, theirs, strict=True))
    print(json.dumps({"texts": len(texts), "stops": len(ours), "largest_difference": difference}))
    if difference > 1e-3:
        raise SystemExit("judou and transformers disagree")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("action", choices=["train", "check"])
    parser.add_argument("model", type=Path)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--seconds", type=float, default=240)
    parser.add_argument("--judou", default="judou")
    args = parser.parse_args()
    torch.set_num_threads(1)
    files = [file for path in args.paths for file in sorted(path.rglob("*.md")) or [path]]
    lines = [line for file in files for line in file.read_text("utf-8").splitlines() if CLEAN.fullmatch(line)]
    if args.action == "train":
        train(lines, args.model, args.seconds)
    else:
        check(lines, args.model, args.judou)


if __name__ == "__main__":
    main()
