import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyjury.db.prose import format_story, format_text
from storyjury.db.studies import update_study
from storyjury.db.systems import Story, get_system, load_stories, store_system
from storyjury.studies.checks import word_pool
from storyjury.studies.creation import design_warnings
from storyjury.studies.design import design_of
from tests.corpus import add_dataset
from tests.voting import Judge, make_study

WORDS = [
    "we",
    "I",
    "didn't",
    "can't",
    "Ana's",
    "I'm",
    "ran,",
    "café",
    "$5",
    "(twice)",
    '"wow"',
    "50%",
]


@pytest.mark.parametrize(
    ("tokenised", "prose", "shown"),
    [
        (
            "we did n't go , i 'm sad .",
            "We didn\u2019t go, I\u2019m sad.",
            "We didn't go, I'm sad.",
        ),
        ("`` hi ! '' she said .", "\u201cHi!\u201d She said.", '"Hi!" She said.'),
        ("it was FUN", "It  was fun.\n", "It was fun."),
        ("we met [male] 's dog .", "We met John's dog.", "We met john's dog."),
        ("[female] sang", "[ female ] sang .", "Mary sang."),
        ("we went to location location .", "We went to [location].", "We went to springfield."),
        ("a <UNK> ran .", "A unk ran. <eos>", "A something ran."),
        ("the location was drunk .", "The location was drunk.", "The location was drunk."),
    ],
)
def test_the_text_does_not_give_the_system_away(tokenised, prose, shown):
    assert format_text(tokenised) == format_text(prose) == shown


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12), st.sampled_from(".!?"))
def test_prose_and_its_tokens_come_out_alike(words, end):
    prose = " ".join(words).rstrip(",") + end
    tokens = re.sub(r"""(n't|'s|'m|[,.!?()$%"])""", r" \1 ", prose.lower())
    assert format_text(tokens) == format_text(prose)
    assert format_story(tokens.replace("ana", "Ana")) == format_story(prose)


@given(st.text())
def test_any_text_comes_out_on_one_line(text):
    for shown in (format_text(text), *format_story(text)):
        assert shown == " ".join(shown.split())


@pytest.mark.parametrize(
    "text",
    [
        "**bold** and _slanted_ :smile: `code` ![x](http://127.0.0.1/x.png)",
        "<img src=x onerror=alert(1)> <b>bold</b> &amp; <!-- hidden -->",
        "ذهبنا إلى الشاطئ، وكان يومًا جميلًا.",
        "می\u200cروم.",
        "我们去了海边。",
    ],
)
def test_markup_and_other_scripts_are_left_alone(text):
    assert format_text(text) == text


def test_real_tokenised_sentences_match_what_their_authors_typed(reference_data):
    path = reference_data / "vist/sis/test.story-in-sequence.json"
    sentences = [row[0] for row in json.loads(path.read_bytes())["annotations"][:4000]]
    plain = [s for s in sentences if not re.search(r"\[|location|organization", s["text"])]
    same = sum(format_text(s["text"]) == format_text(s["original_text"]) for s in plain)
    assert same / len(plain) > 0.99
    assert not any("[" in format_text(sentence["text"]) for sentence in sentences)
    same = sum(format_story(s["text"]) == format_story(s["original_text"]) for s in plain)
    assert same / len(plain) > 0.94  # The rest differ in the capitals of names.
    assert not any("[" in format_story(sentence["text"])[0] for sentence in sentences)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("[male] and [male] sat . [male] left", "John and David sat. John left."),
        ("[male] [male] met [female] 's dog", "John met Mary's dog."),
        ("[male1] ran|[MALE_0] saw [ male1 ]", "John ran.|David saw John."),
        ("john met [male]", "John met David."),
        ("we flew from location to location location .", "We flew from Springfield to Fairview."),
        ("Location matters to [location 0]", "Location matters to Springfield."),
        ("We met Dr. Amina at NASA in Paris.", "We met Dr. Amina at NASA in Paris."),
        ("we met dr . amina on monday .", "We met Dr. Amina on Monday."),
        ("WE HAD FUN!|a <UNK> -LRB- big -RRB- ran <EOS>", "We had fun!|A something (big) ran."),
        (
            "# The **trip**\n\n- We *ran* _far_\n2. It `was` fun",
            "The trip. We ran far. It was fun.",
        ),
        ("**It began.|It ended.**", "It began.|It ended."),
        ("See [the lake](https://example.org/a).", "See the lake."),
        ("5 * 3 * 2 is snake_case_name, f**k, #1", "5 * 3 * 2 is snake_case_name, f**k, #1."),
        ("`` hi ! '' she said .", '"Hi!" She said.'),
    ],
)
def test_people_names_and_markdown_read_as_prose(text, shown):
    assert "|".join(format_story(*text.split("|"))) == shown


def test_any_number_of_people_get_different_names():
    shown = format_story(*(f"[female{number}]" for number in range(30)))
    assert len(set(shown)) == 30


def test_a_study_keeps_the_formatter_that_it_began_with(workspace):
    dataset = add_dataset(workspace)
    text = "[male] and [male] met **Amina**"
    with workspace.write() as connection:
        told = load_stories(connection, get_system(connection, "alpha", "toy").id)
        stories = [Story(s.sequence_id, s.album, s.split, text) for s in told]
        store_system(connection, dataset, "odd", "imported", stories)
    settings = {"systems": ["odd", "alpha"], "checks": 0}
    study = make_study(workspace, **settings)
    assert any("'alpha' has no capitals" in text for text in design_warnings(workspace, study))
    assert ["John and David met Amina."] in Judge(workspace, study, "ana").start()["stories"]

    released = {key: value for key, value in study.design.items() if key != "formatter"}
    with workspace.write() as connection:
        update_study(connection, study.id, design=released)
    judge = Judge(workspace, study, "ana")
    assert ["John and john met **amina**"] in judge.answer("a")["stories"]
    assert design_of(make_study(workspace, **settings)).formatter == 1
    assert ["John and john met **amina**"] in judge.look()["stories"]


def test_nonsense_is_made_of_common_and_harmless_words():
    stories = ["The dog ran, and shit happened."] * 3 + ["The Scheiße ran."]
    assert set(word_pool(stories)) == {"the", "dog", "ran", "and", "happened"}
    assert "shit" not in word_pool(["shit shit"] * 5)
