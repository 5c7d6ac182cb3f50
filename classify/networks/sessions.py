"""Run a transformer on ONNX Runtime, over texts that are already cut into pieces."""

import os
from collections.abc import Iterator, Sequence

import numpy as np

# A batch of this many pieces stays in the processor's cache.
BATCH_PIECES = 384


def threads() -> int:
    from joblib import cpu_count  # unlike the standard library's, it respects a container's limit

    return int(os.environ.get("OMP_NUM_THREADS") or cpu_count())


class Session:
    def __init__(self, network: bytes | str) -> None:
        """`network` is an ONNX file's content or path. It takes `input_ids`, and may take a mask and token types."""
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads()
        # Idle threads would otherwise spin on the cores that the parser and the web server need.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])

    def outputs(
        self, texts: Sequence[Sequence[int]], types: Sequence[Sequence[int]] | None = None
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Each text's place, and its part of the first output, which may end in padding. The longest come first."""
        for places, known in batches(texts, types):
            given = {each.name: known[each.name] for each in self._session.get_inputs()}
            yield from zip(places, self._session.run(None, given)[0], strict=True)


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
