"""Each of the papers' other methods from set-up to download, with some of its work offline."""

import io
import json
import zipfile

from playwright.sync_api import expect

from tests.support.editor import (
    accessibility_faults,
    document,
    expect_current,
    mention,
    press,
    submit,
)
from tests.support.method_pages import Study, work_offline


def test_explicit_near_identity(server, pages):
    text = "[Ana] is [a pilot] . [She] met [the crew] . [The pilots] like [the team] ."
    study = Study(server, pages, document(text))
    ana = [[0, 0], [2, 3], [5, 5]]
    for person, chains in zip(study.people, ([ana, [[7, 8], [10, 11]]], [ana]), strict=True):
        person.annotate(person.claim(study.slug), chains)
    study.turn_on("Reviewers grade every link", "Reviewers name the feature")
    study.manager.add_member(study.slug, reviewer := server.user(), "reviewer")
    server.wait_for_jobs()

    page = study.open_editor(reviewer)
    expect_current(page, 2)
    expect(page.get_by_text("The text gives no reason to tell")).to_be_visible()
    page = work_offline(page, "i 3 2", actions=3)
    expect_current(page, 5)  # Near-identity is not decided until it has its feature.
    assert accessibility_faults(page) == []
    press(page, "t z c Shift+ArrowRight a")
    page.keyboard.type("crew")
    press(page, "Enter 3 1")
    page.get_by_role("button", name="O Other").click()
    submit(page)

    page.get_by_role("button", name="Next document").click()
    expect(page.get_by_text("The merge found strong near-identity")).to_be_visible()
    submit(work_offline(page, "r", actions=1))

    study.go_to("Explicit grades")
    expect(study.admin.locator("#shares tbody tr").first).to_contain_text("66.7%")
    expect(study.admin.locator("#differences li")).to_have_count(2)
    xml = study.download("Download the graded chains").decode()
    assert xml.count('nearidentfeature="components"') == xml.count('nearidentfeature="other"') == 1
    [merged] = study.manager.corpus(study.slug)
    assert {span[0]: values for span, values in merged["mention_attributes"]} == {
        2: {"explicittype": "pred"},
        5: {"explicitdegree": "3"},
        10: {"explicitdegree": "2", "explicitfeature": "components", "nearidentfeature": "role"},
        13: {"explicitdegree": "1", "explicitfeature": "other"},
    }


def test_fast_track(server, pages):
    text = "[Ana] fed [the cat] . [It] bit [her] . [Bo] said [she] fell as [it] rained on [her] ."
    study = Study(server, pages, document(text, language="en", paragraph_starts=[0, 9]))
    study.turn_on("Annotators mark pronouns only", "Allow “ambiguous”")

    page = study.open_editor()
    expect_current(page, 3)
    page = work_offline(page, "1 Enter 2 1 1 Enter", actions=4)
    expect_current(page, 6)
    candidates = page.get_by_role("region", name="Candidates").get_by_role("listitem")
    expect(candidates).to_have_count(1)
    press(page, "w")
    expect(candidates).to_have_count(3)
    mention(page, 1).click()
    assert accessibility_faults(page) == []
    press(page, "Enter n")
    mention(page, 6).click()  # As for that pronoun.
    submit(page)
    other = study.people[1]
    assignment = other.claim(study.slug)
    pronouns = [each for each, _ in assignment["task"]["pronouns"]]
    other.save(assignment, [{"op": "no_antecedent", "mention": m, "value": True} for m in pronouns])
    other.submit(assignment)

    study.go_to("Fast-track")
    expect(study.admin.get_by_role("heading", name="Speed beside full annotation")).to_be_visible()
    listed = study.download("Download the +/−/? list")
    marks = [line.split("\t")[::2] for line in listed.decode().splitlines() if "\t" in line]
    assert " ".join(map("".join, marks)).split("pronoun")[1:] == [
        "It -Ana +the cat ",
        "her +Ana ?the cat ",
        "she +Ana -Bo ",
        "it -Bo ",
        "her +Ana -Bo",
    ]


def test_a_project_s_own_scheme(server, pages):
    study = Study(server, pages, document("[John] met [Mary] . [They] thanked [the man] ."))
    study.turn_on("Annotators add attributes and relations")
    study.go_to("Scheme")
    admin = study.admin
    for preset in ("Split antecedents", "MUC-7"):
        admin.get_by_role("button", name=f"Add {preset}").click()
    admin.get_by_label("Label").fill("Point of view")
    admin.get_by_label("Values").fill("narrator\ncharacter")
    admin.get_by_role("button", name="Add to the scheme").click()
    expect(admin.get_by_role("cell", name="point_of_view")).to_be_visible()

    page = work_offline(study.open_editor(), "n n a 4 2", actions=3)
    press(page, "a")
    assert accessibility_faults(page) == []
    press(page, "1")
    mention(page, 1).click()
    expect(page.locator(".field-value").first).to_contain_text("needs a second")
    page.get_by_label("Made up of…").fill("mar")
    press(page, "Enter Escape n 3 Shift+A 2 a 3")
    page.keyboard.type("man\n")
    expect(page.locator(".field-value")).to_have_count(2)
    submit(page)
    first = study.people[0].api("GET", f"assignments/{page.url.split('/')[-2]}/")
    other = study.people[1]
    assignment = other.claim(study.slug)
    tie = {"op": "attribute:point_of_view", "mention": 3, "value": "narrator"}
    other.save(assignment, [*first["log"], tie])
    other.submit(assignment)

    study.go_to("Scheme results")
    admin.get_by_role("link", name="Point of view").click()
    expect(admin.locator("#values li")).to_contain_text("Tie")
    assert b"They,,,(tie),character: 1; narrator: 1" in study.download("majority values as CSV")
    corpus = f"projects/{study.slug}/corpus"
    assert "SplitAnte=" in study.manager.get(f"{corpus}.conllu").text
    [merged] = study.manager.corpus(study.slug)
    assert merged["clusters"] == [[[0, 0], [6, 7]], [[2, 2]], [[4, 4]]]
    assert merged["mention_attributes"] == [[[6, 7], {"min": "man", "status": "OPT"}]]


def test_parallel_texts(server, pages):
    english = document("[The crew] left . It was late . [They] ran .", "crew-en", language="en")
    catalan = document(
        "[La tripulació] va marxar tard . [Ells] corrien .", "crew-ca", language="ca"
    )
    study = Study(server, pages, english, catalan)
    study.turn_on("Pair documents with their translations")
    study.go_to("Parallel texts")
    admin = study.admin
    admin.get_by_label("Document", exact=True).select_option(label="crew-en (en)")
    admin.get_by_label("Translation", exact=True).select_option(label="crew-ca (ca)")
    admin.get_by_role("button", name="Pair them").click()
    expect(admin.get_by_role("alert")).to_contain_text(
        "crew-en, line 3: “They ran .” has no partner"
    )
    file = {"name": "pairs.tsv", "mimeType": "text/plain", "buffer": b"1-2\t1\n3\t2\n"}
    admin.get_by_label("File of pairs").set_input_files(file)
    admin.get_by_role("button", name="Pair them").click()
    expect(admin.locator(".parallel tbody tr")).to_have_count(2)

    page = study.open_editor()
    translation = page.get_by_role("region", name="Translation")
    expect(translation.locator(".aligned")).to_have_text("La tripulació va marxar tard.")
    expect(translation.locator("[data-mention]")).to_have_count(0)
    assert accessibility_faults(page) == []
    page = work_offline(page, "n", actions=1)
    expect(page.locator(".aligned")).to_have_text("Ells corrien.")
    press(page, "1")
    submit(page)
    for person in study.people:
        while assignment := person.claim(study.slug):
            chain = [[each["start"], each["end"]] for each in assignment["mentions"]]
            is_missed = person is study.people[0]
            person.annotate(assignment, [] if is_missed else [chain])

    study.go_to("Parallel texts")
    expect(admin.locator("#languages tbody tr").first).to_contain_text("100.0%")
    admin.get_by_role("link", name="crew-en · crew-ca").click()
    for words in ("They", "La tripulació"):
        admin.locator(".parallel .mention", has_text=words).click()
    admin.get_by_role("button", name="Tie", exact=True).click()
    expect(admin.locator(".parallel .tied")).to_have_count(4)
    files = zipfile.ZipFile(io.BytesIO(study.download("jsonlines")))
    sides = map(json.loads, files.read("documents/corpus.jsonl").splitlines())
    assert [len(side["mention_attributes"]) for side in sides] == [2, 2]
    assert files.read("ties.tsv").splitlines()[1] == b"t1\t0\t1\t0\t1"
