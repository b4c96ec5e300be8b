from argparse import BooleanOptionalAction
from dataclasses import fields, replace
from typing import Any

from django.core.management.base import CommandParser

from annotation.assist import WORD_LISTS, MarkableOptions, propose_markables, work_left
from annotation.core.layer import Annotated
from annotation.management.base import FileCommand


class Command(FileCommand):
    help = "Propose markables, each a singleton. Any that the files already have are ignored."
    writes_documents = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="FILE")
        super().add_arguments(parser)
        parser.add_argument(
            "--model",
            default="",
            help="The spaCy model for text with no syntax of its own. The default is any that is "
            "installed for the text's language.",
        )
        parser.add_argument(
            "--word-lists",
            action="store_const",
            const=WORD_LISTS,
            dest="model",
            help="Use word lists, even where spaCy is installed.",
        )
        scheme = parser.add_argument_group("what to mark (the defaults are GUM's scheme)")
        for option in fields(MarkableOptions):
            scheme.add_argument(
                f"--{option.name.replace('_', '-')}",
                action=BooleanOptionalAction,
                default=option.default,
                help=f"The default is to {'mark them' if option.default else 'leave them out'}.",
            )

    def handle(self, *args: Any, paths: list[str], model: str, **options: Any) -> None:
        scheme = MarkableOptions(
            **{each.name: options[each.name] for each in fields(MarkableOptions)}
        )
        documents, advice = [], set()
        for text, _ in self.read(paths).documents:
            worded = replace(text, language=text.language or options["language"] or "")
            layer, source = propose_markables(worded, scheme, model=model)
            documents.append(Annotated(text, layer))
            if source == WORD_LISTS:
                advice.add(work_left(worded))
        for sentence in sorted(advice):
            self.warn(sentence)
        self.write_documents(documents)
