"""RoBERTa-base as most people run it, which is what the models' speeds are compared with."""

import time
from collections.abc import Sequence

from classify.networks.sessions import threads

NAME = "FacebookAI/roberta-base"
BATCH = 16


def items_per_second(texts: Sequence[str]) -> float:
    """With transformers on the same threads as our networks. Batches are of like length, which favours it."""
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    torch.set_num_threads(threads())
    tokenizer, network = AutoTokenizer.from_pretrained(NAME), AutoModel.from_pretrained(NAME, add_pooling_layer=False)
    ordered = sorted(texts, key=lambda text: len(tokenizer.encode(text)))
    with torch.inference_mode():
        network(**tokenizer(ordered[:1], return_tensors="pt"))
        start = time.perf_counter()
        for first in range(0, len(ordered), BATCH):
            network(**tokenizer(ordered[first : first + BATCH], padding=True, truncation=True, return_tensors="pt"))
    return len(texts) / (time.perf_counter() - start)
