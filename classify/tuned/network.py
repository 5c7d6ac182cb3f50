"""The network as PyTorch trains it: an encoder's lower layers frozen, those above them tuned, and a linear head."""

import copy
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, logging

from annotate.labels import SENTIMENTS
from classify.networks import bert
from classify.networks.hub import NetworkError, config_of, fetch, reported_as
from classify.networks.sessions import batches
from classify.tuned.marking import Marked
from classify.tuned.serving import Served

DROPOUT = 0.1
# This share of the layers is left off at the top, and as many are frozen at the bottom, as long as enough remain.
SPARED, FEWEST_TUNED = 0.25, 6
SAMPLED_TEXTS = 32


class Encoder:
    """A pretrained encoder without its top layers, which learned most that is peculiar to its first task."""

    def __init__(self, source: str) -> None:
        self.config = config_of(source)
        if not bert.can_build(self.config):
            raise NetworkError(f"{source} cannot be tuned: it is not of the BERT, RoBERTa or XLM-RoBERTa family.")
        folder = fetch(source, "model.safetensors").parent
        logging.set_verbosity_error()  # It would list every weight of the layers left off.
        logging.disable_progress_bar()
        with reported_as(f"{source} does not hold a text encoder that loads"):
            config = AutoConfig.for_model(**self.config)
            depth = config.num_hidden_layers
            self.frozen = max(min(int(depth * SPARED), (depth - FEWEST_TUNED) // 2), 0)
            config.num_hidden_layers = self.layers = depth - self.frozen
            # On a processor, dropping attention weights costs much time.
            config.attention_probs_dropout_prob = 0.0
            self.whole, loading = AutoModel.from_pretrained(
                folder,
                config=config,
                add_pooling_layer=False,
                attn_implementation="eager",
                dtype=torch.float32,
                output_loading_info=True,
            )
        if missing := sorted(loading["missing_keys"]):
            raise NetworkError(f"The weights of {source} lack {missing[0]}.")
        self.device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self.whole.to(self.device).eval()

    @torch.no_grad()
    def frozen_states(self, texts: Sequence[Marked], report: Callable[[], None]) -> list[Tensor]:
        """What the frozen layers make of each text. It never changes, so it is found once and kept, in 16 bits."""
        found: dict[int, Tensor] = {}
        for places, given in batches([text.ids for text in texts], None, self.whole.config.pad_token_id or 0):
            report()
            ids, mask = (torch.from_numpy(given[name]).to(self.device) for name in ("input_ids", "attention_mask"))
            states = _through(self.whole.encoder.layer[: self.frozen], self.whole.embeddings(ids), mask).half().cpu()
            found |= {place: row[: len(texts[place].ids)] for place, row in zip(places, states, strict=True)}
        return [found[place] for place in range(len(texts))]

    def served(self, top: Top, texts: Sequence[Marked]) -> Served:
        """The texts show what the network's states are like, which helps to round them."""
        self.whole.encoder.layer[self.frozen :].load_state_dict(top.layers.state_dict())
        weights = {name: array(weight) for name, weight in self.whole.state_dict().items()}
        sampled = [text.ids for text in texts[:: len(texts) // SAMPLED_TEXTS + 1]]
        divisors = bert.evening_divisors(self.config, weights, self.layers, sampled)
        network = bert.network(self.config, weights, self.layers, (self.frozen, array(top.mark)), divisors=divisors)
        return Served(network.SerializeToString(), array(top.weights), array(top.biases))


class Given(NamedTuple):
    """What the tuned layers take: a row for each text, and a column for each piece."""

    states: Tensor
    marks: Tensor
    mask: Tensor


class Top(nn.Module):
    """All that is trained. The head reads the mean state of the text, and that of the target's mentions."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        width = encoder.config["hidden_size"]
        self.layers = nn.ModuleList(copy.deepcopy(layer) for layer in encoder.whole.encoder.layer[encoder.frozen :])
        self.mark = nn.Parameter(torch.zeros(width))
        self.weights = nn.Parameter(torch.zeros(2 * width, len(SENTIMENTS)))
        self.biases = nn.Parameter(torch.zeros(len(SENTIMENTS)))
        self.dropout = nn.Dropout(DROPOUT)
        self.to(encoder.device)

    def padded(self, frozen_states: list[Tensor], texts: list[Marked]) -> Given:
        marks = [torch.tensor(text.marks) for text in texts]
        parts = frozen_states, marks, [torch.ones_like(row) for row in marks]
        return Given(*(pad_sequence(rows, batch_first=True).to(self.mark) for rows in parts))

    def forward(self, given: Given) -> Tensor:
        states, marks, mask = given
        states = _through(self.layers, self.dropout(states + marks[..., None] * self.mark), mask)
        means = [(states * among[..., None]).sum(1) / among.sum(1, keepdim=True) for among in (mask, marks)]
        scores: Tensor = self.dropout(torch.cat(means, 1)) @ self.weights + self.biases
        return scores


def array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy()


def _through(layers: nn.ModuleList, states: Tensor, mask: Tensor) -> Tensor:
    unattended = (1 - mask[:, None, None].to(states)) * torch.finfo(states.dtype).min
    for layer in layers:
        states = layer(states, unattended)
    return states
