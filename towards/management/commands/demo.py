from typing import Any

from django.core.management.base import CommandError

from annotate.commands import PlainCommand
from annotate.models import Project
from annotate.projects.lifecycle import BEING_DELETED, delete_project
from towards.demo.loading import add_models, build_demo


class Command(PlainCommand):
    help = "Add the demo project of invented posts. It replaces an earlier demo, with whatever was done in it."

    def handle(self, **options: Any) -> str:
        for earlier in Project.objects.filter(is_demo=True).exclude(slug__startswith=BEING_DELETED):
            delete_project(earlier)
        project = build_demo()
        try:
            add_models(project)
        except CommandError as error:
            self.stderr.write(f"The demo has no model yet. {error}")
        return f"The project “{project.name}” is ready."
