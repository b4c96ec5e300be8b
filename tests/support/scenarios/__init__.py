"""How simulated people do each kind of assignment in the fault runs.

Each module here is one project, and has:

    KINDS                              the kinds of assignment that its project gives out
    set_up(server, manager, annotators) -> (slug, other people who claim work in it)
    edits(assignment, random)          edits that finish an assignment of one of those kinds

Any other kind that the project gives out is done as plain chains.
A test fails while any kind of assignment is in no module.
"""

import pkgutil
from importlib import import_module


def load_scenarios():
    return [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
