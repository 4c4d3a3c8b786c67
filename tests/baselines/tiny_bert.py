"""Prints the numbers that bert.rs expects, from the same weights in Python's transformers."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModelForTokenClassification

for kind in ("bert", "roberta"):
    config = AutoConfig.for_model(
        kind,
        vocab_size=10,
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=20,
        type_vocab_size=2,
        layer_norm_eps=1e-12,
        pad_token_id=1,
        num_labels=3,
    )
    model: Any = AutoModelForTokenClassification.from_config(config).eval()
    for name, weight in model.named_parameters():
        places = torch.arange(weight.numel(), dtype=torch.float64)
        weight.data = torch.sin(places * places * 0.37 + sum(name.encode())).float().view_as(weight)
    # [CLS] 学 而 时 习 [UNK] [SEP]
    print(kind, model(torch.tensor([[2, 4, 5, 6, 7, 0, 3]])).logits[0, 1:-1].softmax(-1).tolist())
