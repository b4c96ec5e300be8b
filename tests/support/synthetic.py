"""Made-up jsonlines documents of any size. Their words mean nothing."""

import json

_SENTENCES = (
    "Ana met the mayor and she thanked him .",
    "Jordi saw the council before he left it .",
    "Marta read the report but she doubted it .",
)
_SPANS = ((0, 0), (2, 3), (5, 5), (7, 7))  # The same in each sentence.
_LENGTH = 9


def document(doc_key, mentions=8):
    """Its reference links each pronoun to the phrase before it, and leaves one singleton."""
    count = -(-mentions // len(_SPANS))
    clusters = []
    for start in range(0, count * _LENGTH, _LENGTH):
        name, phrase, subject, other = ([start + first, start + last] for first, last in _SPANS)
        clusters += (
            [[name, subject], [phrase, other]] if start else [[name, subject], [phrase], [other]]
        )
    sentences = [_SENTENCES[number % len(_SENTENCES)].split() for number in range(count)]
    # The title keeps any two documents from being taken for copies of one text.
    return {"doc_key": doc_key, "sentences": [*sentences, [doc_key]], "clusters": clusters}


def documents(count, mentions=8, prefix="doc"):
    return [document(f"{prefix}-{number}", mentions) for number in range(count)]


def jsonl(*documents):
    return "".join(json.dumps(document) + "\n" for document in documents).encode()
