"""Free marking: everybody marks a few mentions of their own."""

from tests.support import synthetic

KINDS = ("free",)


def set_up(server, manager, annotators):
    slug = manager.make_project(*annotators, slug="free", task="free")
    manager.import_documents(slug, synthetic.documents(2))
    return slug, []


def edits(assignment, random):
    found = []
    for number, start in enumerate(random.sample(range(8), 4), start=1):
        found.append({"op": "mark", "mention": number, "parts": [[start, start + 1]]})
        found.append({"op": "assign", "mention": number, "entity": random.randint(1, 2)})
    return found
