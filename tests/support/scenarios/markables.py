"""Plain text whose markables are proposed, reviewed, and then annotated with suggestions on."""

KINDS = ("markables",)


def set_up(server, manager, annotators):
    slug = manager.make_project(
        *annotators, slug="markables", spacy_model="word lists", suggest_strings=True
    )
    reviewer = server.user()
    manager.add_member(slug, reviewer, "reviewer")
    for number in range(3):
        text = f"Ana met the mayor of town {number}, and she thanked him."
        manager.import_documents(slug, text.encode(), f"text-{number}.txt")
    return slug, [reviewer]


def edits(assignment, random):
    """The new markable's boundary is moved, so the order of the saves matters."""
    return [
        {"op": "mark", "mention": 100, "parts": [[2, 3]]},
        {"op": "zero", "token": 10, "value": True},
        {"op": "mark", "mention": 101, "parts": [[[10, 0], [10, 0]]]},
        {"op": "mark", "mention": 100, "parts": [[2, random.randint(4, 6)]]},
    ]
