"""A reviewer grades the merged chains, and names the features of what the merge found."""

from itertools import pairwise

from tests.support import synthetic

KINDS = ("grading", "features")


def set_up(server, manager, annotators):
    """Three annotators have already disagreed, so that there is near-identity to name."""
    team, reviewer = annotators[:3], server.user()
    settings = {"annotators_per_document": 3, "link_threshold": "1/3"}
    slug = manager.make_project(*annotators, slug="explicit", **settings)
    manager.add_member(slug, reviewer, "reviewer")
    manager.import_documents(slug, synthetic.documents(2))
    first, second, third = [0, 0], [2, 3], [5, 5]
    for person, chain in zip(team, ([first, second], [first, third], []), strict=True):
        while assignment := person.claim(slug):
            person.annotate(assignment, [chain])
    server.call(_turn_on, slug)
    return slug, [reviewer]


def edits(assignment, random):
    """Each feature is changed once, so the order of the saves matters."""
    task, found = assignment["task"], []
    for chain in task["chains"]:
        for previous, mention in pairwise(chain):
            link = {"mention": mention, "previous": previous}
            if "found" not in task:
                found.append({"op": "identdegree", **link, "value": random.randint(1, 3)})
            for feature in random.sample(task["features"], 2):
                found.append({"op": "nearidentfeature", **link, "value": feature["value"]})
    return found


def _turn_on(slug):
    from annotation.models import Project

    Project.objects.filter(slug=slug).update(grades_chains=True, names_features=True)
