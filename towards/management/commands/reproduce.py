import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.commands import ReportingCommand
from annotate.files.reading_options import add_reading_arguments, reading_options
from classify.jiang.tables import Table


class Command(ReportingCommand):
    help = "Print a paper's tables, measured on labelled files, beside the paper's own figures."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paper", choices=["jiang"])
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--lexicon",
            type=Path,
            metavar="FILE",
            help="the General Inquirer as CSV, or the MPQA clues (default: VADER)",
        )
        add_reading_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        from classify.jiang.corpus import read_corpus
        from classify.jiang.experiments import text_tables
        from classify.linguistics.lexicons import default_lexicon, read_lexicon
        from graph.tables import graph_tables

        lexicon = read_lexicon(options["lexicon"]) if options["lexicon"] else default_lexicon()
        print("Reading and parsing", file=sys.stderr)
        corpus = read_corpus(options["files"], reading_options(options))
        if corpus.rejected:
            print(f"Rows left out as unusable: {corpus.rejected:,}. `ingest` says why.", file=sys.stderr)
        print("Cross-validating", file=sys.stderr)
        tables = [*text_tables(corpus, lexicon), *graph_tables(corpus, lexicon)]
        return {"tables": [table._asdict() for table in tables]}

    def describe(self, result: dict[str, Any]) -> str:
        return "\n\n".join(Table(**table).markdown() for table in result["tables"])
