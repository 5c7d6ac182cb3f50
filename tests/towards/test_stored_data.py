import json
import zipfile

import pytest

from tests.processes import run_towards
from tests.towards.stored_study import EXPECTED, STORED


def holds(now, then):
    """A later release may add fields, but must keep every value."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then, strict=True))
    return now == (pytest.approx(then) if isinstance(then, float) else then)


@pytest.mark.parametrize("version", ["0.1.0"])
def test_what_a_release_stored_opens_whole(version, tmp_path):
    with zipfile.ZipFile(STORED / f"{version}.zip") as archive:
        archive.extractall(tmp_path)
    then = json.loads((tmp_path / EXPECTED).read_text())
    output = run_towards(tmp_path, "shell", "-c", "from tests.towards.stored_study import reopen; reopen()").stdout
    now = json.loads(output.splitlines()[-1])
    assert all(then["exports"].values()) and holds(now["said"], then)
    assert now["failing"] == []
    # Eight-bit arithmetic differs a little from one processor to the next.
    pairs = list(zip(now["predictions"], then["exports"]["predictions"], strict=True))
    assert sum(new["text_label"] == old["text_label"] for new, old in pairs) >= 0.95 * len(pairs)
