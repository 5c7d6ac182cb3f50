"""What a slow fit keeps in the storage, so that training goes on where a crash or a restart stopped it."""

from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

import orjson
from django.core.files.storage import default_storage

from annotate.models import Project
from annotate.storage import delete_folder, project_path, read_bytes, write_bytes
from classify.training.kinds import Estimator
from classify.training.training_data import TrainingData
from jobs.progress import Progress

FOLDER = "training"


@dataclass(frozen=True)
class StoredWorkshop:
    project: Project
    estimator: Estimator
    data: TrainingData
    name: str
    stage: str
    progress: Progress

    def report(self, done: int, total: int) -> None:
        self.progress.report(self.stage, done, total)

    def load(self, part: str = "checkpoint") -> bytes | None:
        with suppress(FileNotFoundError):
            return read_bytes(self._path(part))
        return None

    def save(self, checkpoint: bytes, part: str = "checkpoint") -> None:
        write_bytes(self._path(part), checkpoint)

    def finish(self, fitted: bytes) -> None:
        self.save(fitted, "fitted")
        default_storage.delete(self._path("checkpoint"))

    def _path(self, part: str) -> str:
        """Named by all that the fit depends on and not by the job, so that a command run again resumes too."""
        settings = orjson.dumps(self.estimator.get_params(), option=orjson.OPT_SORT_KEYS)
        key = sha256(f"{type(self.estimator).__name__} {self.data.fingerprint}".encode() + settings).hexdigest()[:16]
        return project_path(self.project.pk, FOLDER, key, f"{self.name}-{part}")


def forget(project_id: int) -> None:
    delete_folder(project_path(project_id, FOLDER))
