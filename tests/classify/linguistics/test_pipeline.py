import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from classify.linguistics import pipeline


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "cache_folder", lambda: tmp_path)
    monkeypatch.delenv(pipeline.SETTING, raising=False)


def unpack(into):
    folder = into / "site-packages" / "en_core_web_sm" / "en_core_web_sm-3.8.0"
    folder.mkdir(parents=True)
    (folder / "meta.json").write_text("{}")


def test_two_fetches_at_once_leave_one_whole_folder(tmp_path, monkeypatch):
    both_downloading = threading.Barrier(2, timeout=30)

    async def download(into):
        both_downloading.wait()
        unpack(into)

    monkeypatch.setattr(pipeline, "download", download)
    with ThreadPoolExecutor(2) as pool:
        [folder] = set(pool.map(lambda _: pipeline.fetch(), range(2)))
    assert list(tmp_path.iterdir()) == [Path(folder)]
    assert (Path(folder) / "meta.json").exists()


def test_a_broken_download_leaves_nothing_and_says_what_to_do(tmp_path, monkeypatch):
    async def download(into):
        unpack(into)
        raise ConnectionError("connection reset\nand a long trace")

    monkeypatch.setattr(pipeline, "download", download)
    with pytest.raises(pipeline.PipelineError, match=r"\(connection reset\).*TOWARDS_SPACY_PIPELINE"):
        pipeline.fetch()
    assert not list(tmp_path.iterdir())


def test_it_can_be_fetched_from_inside_an_event_loop(monkeypatch):
    async def download(into):
        unpack(into)

    async def notebook():
        return pipeline.fetch()

    monkeypatch.setattr(pipeline, "download", download)
    with ThreadPoolExecutor(1) as thread:
        assert Path(thread.submit(asyncio.run, notebook()).result(), "meta.json").exists()


def test_a_named_pipeline_needs_no_download(monkeypatch):
    monkeypatch.setenv(pipeline.SETTING, "en_core_web_md")
    assert pipeline.fetch() == "en_core_web_md"


def test_only_a_known_language_counts_as_another():
    codes = ["fr", "pt-BR", "", "und", "zxx", "EN", "en-GB", "en_US", "English"]
    assert list(filter(pipeline.is_other_language, codes)) == ["fr", "pt-BR"]
