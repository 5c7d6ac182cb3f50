import sys
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.commands import ReportingCommand
from annotate.files.reading_options import add_reading_arguments, reading_options
from classify.jiang.tables import Table
from classify.linguistics.lexicons import Lexicon, default_lexicon, read_lexicon
from jobs.errors import UserError

KERNEL_TABLES = (2, 3, 5)


class Command(ReportingCommand):
    help = "Print a paper's tables, measured on labelled files, beside the paper's own figures."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paper", choices=["jiang", "kernels"])
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--lexicon",
            type=Path,
            metavar="FILE",
            help="the General Inquirer as CSV, or the MPQA clues (default: VADER)",
        )
        add_reading_arguments(parser)
        kernels = parser.add_argument_group("kernels only")
        kernels.add_argument("--table", type=int, choices=KERNEL_TABLES, action="append", help="may be repeated")
        kernels.add_argument("--development", action="store_true", help="use the development documents")

    def run(self, **options: Any) -> dict[str, Any]:
        lexicon = read_lexicon(options["lexicon"]) if options["lexicon"] else default_lexicon()
        tables = (self._jiang if options["paper"] == "jiang" else self._kernels)(lexicon, options)
        return {"tables": [table._asdict() for table in tables]}

    def _kernels(self, lexicon: Lexicon, options: dict[str, Any]) -> list[Table]:
        from classify.kernels.corpus import read_marked, tasks
        from classify.kernels.tables import table

        say = partial(print, file=sys.stderr)
        say("Reading and parsing")
        by_part = tasks(read_marked(options["files"], reading_options(options), options["development"]), lexicon)
        return [table(number, by_part, say) for number in sorted(set(options["table"] or KERNEL_TABLES))]

    def _jiang(self, lexicon: Lexicon, options: dict[str, Any]) -> list[Table]:
        from classify.jiang.corpus import read_corpus
        from classify.jiang.experiments import text_tables
        from graph.tables import graph_tables

        if options["table"] or options["development"]:
            raise UserError("--table and --development belong to `reproduce kernels`.")
        print("Reading and parsing", file=sys.stderr)
        corpus = read_corpus(options["files"], reading_options(options))
        if corpus.rejected:
            print(f"Rows left out as unusable: {corpus.rejected:,}. `ingest` says why.", file=sys.stderr)
        print("Cross-validating", file=sys.stderr)
        return [*text_tables(corpus, lexicon), *graph_tables(corpus, lexicon)]

    def describe(self, result: dict[str, Any]) -> str:
        return "\n\n".join(Table(**table).markdown() for table in result["tables"])
