"""Fast-track: everybody marks a candidate for each pronoun, or none."""

from tests.support import synthetic

KINDS = ("fast_track",)


def set_up(server, manager, annotators):
    slug = manager.make_project(*annotators, slug="fast-track", task="fast_track", language="en")
    manager.import_documents(slug, synthetic.documents(1))
    return slug, []


def edits(assignment, random):
    """A first mark is taken back, so the order of the saves matters."""
    found = []
    for pronoun, _ in assignment["task"]["pronouns"]:
        wrong, right = random.sample([1, 2], 2)
        for candidate, value in ((wrong, True), (right, True), (wrong, None)):
            mark = {"mention": pronoun, "candidate": candidate, "value": value}
            found.append({"op": "antecedent", **mark})
    return found
