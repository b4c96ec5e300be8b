from annotation.merge import Votes
from annotation.merge.fusions import find_fusions
from tests.support.annotators import layer


def fusions(*layers):
    def letters(mentions):
        return "".join(chr(ord("a") + mention.start) for mention in mentions)

    return [
        (letters(first), letters(second), [letters(link) for link in links])
        for first, second, links in find_fusions(Votes.of(layers), needed=2)
    ]


def test_a_mention_that_a_minority_put_in_another_chain_fuses_the_two():
    most, few = layer("abc", "def"), layer("ab", "cdef")
    assert fusions(most, most, most, few, few) == [("abc", "def", ["cd"])]


def test_a_mention_that_belongs_to_neither_chain_fuses_them():
    left, right = layer("abc", "de"), layer("ab", "cde")
    assert fusions(left, left, right, right, layer("ab", "c", "de")) == [("ab", "de", ["bc", "cd"])]


def test_chains_that_a_minority_joined_whole_are_a_disagreement_not_a_fusion():
    apart, joined = layer("ab", "cd"), layer("abcd")
    assert fusions(apart, apart, apart, joined, joined) == []


def test_one_vote_fuses_nothing():
    most = layer("abc", "def")
    assert fusions(most, most, most, most, layer("ab", "cdef")) == []


def test_a_doubtful_mention_at_the_end_of_one_chain_is_no_fusion():
    apart, joined = layer("abc", "d"), layer("abcd")
    assert fusions(apart, apart, apart, joined, joined) == []


def test_three_bridging_mentions_are_too_many():
    most, few = layer("abcdefg", "hijklmno"), layer("abcd", "efghijklmno")
    assert fusions(most, most, most, few, few) == []
