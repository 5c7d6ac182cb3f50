"""Run a transformer on ONNX Runtime, over texts that are already cut into pieces."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

# A batch of this many pieces stays in the processor's cache.
BATCH_PIECES = 256
# The fused kernel takes four times as long as the two that it replaces.
SLOWER_FUSED = ["SkipLayerNormFusion"]


def threads() -> int:
    from joblib import cpu_count  # unlike the standard library's, it respects a container's limit

    return int(os.environ.get("OMP_NUM_THREADS") or cpu_count())


class Session:
    def __init__(self, network: bytes | str) -> None:
        """`network` is an ONNX file's content or path. It takes `input_ids`, and may take a mask and token types."""
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Batches are too small to be shared between threads, so each thread takes whole ones.
        options.intra_op_num_threads, self._threads = 1, threads()
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            network, options, providers=["CPUExecutionProvider"], disabled_optimizers=SLOWER_FUSED
        )

    def outputs(
        self, texts: Sequence[Sequence[int]], types: Sequence[Sequence[int]] | None = None
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Each text's place, and its part of the first output, which may end in padding. The longest come first."""
        with ThreadPoolExecutor(self._threads) as pool:
            for places, found in pool.map(self._run, batches(texts, types)):
                yield from zip(places, found, strict=True)

    def _run(self, batch: tuple[list[int], dict[str, np.ndarray]]) -> tuple[list[int], np.ndarray]:
        places, known = batch
        return places, self._session.run(None, {each.name: known[each.name] for each in self._session.get_inputs()})[0]


def batches(
    texts: Sequence[Sequence[int]], types: Sequence[Sequence[int]] | None, padding: int = 0
) -> Iterator[tuple[list[int], dict[str, np.ndarray]]]:
    """The places of texts of about one length, and a transformer's inputs for them."""
    waiting = sorted(range(len(texts)), key=lambda place: len(texts[place]))
    while waiting:
        width = len(texts[waiting[-1]])
        size = max(BATCH_PIECES // width, 1)
        places, waiting[-size:] = waiting[-size:], []
        ids, (mask, type_ids) = np.full((len(places), width), padding), np.zeros((2, len(places), width), np.int64)
        for row, place in enumerate(places):
            length = len(texts[place])
            ids[row, :length], mask[row, :length] = texts[place], 1
            type_ids[row, :length] = types[place] if types else 0
        yield places, {"input_ids": ids, "attention_mask": mask, "token_type_ids": type_ids}
