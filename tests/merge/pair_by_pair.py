"""The merge written as plainly as it is defined, listing every link."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product

from annotation.core.layer import Grade, order_entities
from annotation.core.mention import text_order


def count_votes(layers):
    return Counter(
        frozenset(link)
        for layer in layers
        for entity in layer.entities
        for link in combinations(entity, 2)
    )


def closure(mentions, is_kept):
    entities = []
    for mention in mentions:
        linked = [entity for entity in entities if any(is_kept(mention, m) for m in entity)]
        entities = [entity for entity in entities if entity not in linked]
        entities.append({mention}.union(*linked))
    return order_entities(entities)


def merge(layers, settings):
    """The entities, the clear view, and the grades by reading."""
    votes = count_votes(layers)
    marks = Counter(mention for layer in layers for mention in layer.mentions)
    kept = [m for m in marks if Fraction(marks[m], len(layers)) >= settings.link_threshold]

    def score(first, second):
        return Fraction(votes[frozenset((first, second))], len(layers))

    def grade(value):
        return Grade(
            1 + (value > settings.weak_threshold) + (value > settings.strong_threshold), value
        )

    entities = closure(kept, lambda a, b: score(a, b) >= settings.link_threshold)
    clear = [
        part
        for entity in entities
        for part in closure(entity, lambda a, b: score(a, b) >= Fraction(4, 5))
    ]
    grades = {"previous": {}, "others": {}, "printed": {}}
    for entity in entities:
        for place, mention in enumerate(entity[1:], start=1):
            earlier = sum(score(mention, other) for other in entity[:place])
            later = sum(score(mention, other) for other in entity[place + 1 :])
            grades["previous"][mention] = grade(earlier / place)
            grades["others"][mention] = grade((earlier + later) / (len(entity) - 1))
            grades["printed"][mention] = grade(earlier / (len(entity) - 1))
    return entities, order_entities(clear), grades


def mean_score(first, second, layers, weights):
    """The weighted share of the votes, over every link between two entities."""
    total = sum(
        weight * sum(a in entity and b in entity for a, b in product(first, second))
        for layer, weight in zip(layers, weights, strict=True)
        for entity in layer.entities
    )
    return Fraction(total) / (sum(weights) * len(first) * len(second))


def average_link(layers, weights, cut):
    """Always join the closest two of all. Also says whether two were ever equally close."""
    mentions = sorted({mention for layer in layers for mention in layer.mentions}, key=text_order)
    entities, tied = [(mention,) for mention in mentions], False
    while len(entities) > 1:
        means = {pair: mean_score(*pair, layers, weights) for pair in combinations(entities, 2)}
        best = max(means, key=means.get)
        if means[best] < cut:
            break
        tied |= means[best] < 1 and list(means.values()).count(means[best]) > 1
        entities = [entity for entity in entities if entity not in best] + [best[0] + best[1]]
    return order_entities(entities), tied
