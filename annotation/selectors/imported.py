"""What came in goes out: all that an imported file said of its mentions, except their chains."""

from dataclasses import replace

from annotation.core.layer import Layer
from annotation.models import DocumentVersion

# These describe the imported chains, which the annotators' work has replaced.
_OF_THE_CHAINS = frozenset(
    {"coreftype", "corefsubtype", "identdegree", "nearidentfeature", "ucoref", "pronoun"}
)


def with_imported_details(layer: Layer, version: DocumentVersion) -> Layer:
    """Where annotators have said something themselves, their word stands."""
    reference, entity_of = version.reference or Layer(), layer.entity_of
    attributes = {
        mention: kept
        for mention, values in reference.attributes.items()
        if mention in entity_of
        if (kept := {name: values[name] for name in values if name.lower() not in _OF_THE_CHAINS})
    }
    given = [(each.mention, each.attributes) for each in version.markables if each.attributes]
    for mention, values in (*given, *layer.attributes.items()):
        if mention in entity_of:
            attributes[mention] = attributes.get(mention, {}) | dict(values)
    # A relation other than identity cannot hold between mentions that are now one entity.
    relations = [
        relation
        for relation in reference.relations
        if relation.source in entity_of and relation.target in entity_of
        if entity_of[relation.source] != entity_of[relation.target]
    ]
    return replace(
        layer,
        attributes=attributes,
        relations=tuple(dict.fromkeys((*layer.relations, *relations))),
    )
