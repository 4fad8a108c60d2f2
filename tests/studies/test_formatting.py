import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyjury.studies.formatting import format_text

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


@given(st.text())
def test_any_text_comes_out_on_one_line(text):
    shown = format_text(text)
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
