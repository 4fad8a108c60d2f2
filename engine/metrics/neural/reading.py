"""What fluency and coherence share: the language model, and the prose that it is given."""

from storyjury.db.prose import format_story
from storyjury.engine.features.hub import Pinned
from storyjury.engine.metrics.story import Story
from storyjury.engine.text.sentences import split_sentences

GPT2 = Pinned("distilbert/distilgpt2", "2290a62682d06624634c1f46a6ad5be0f47f38aa")


def prose_sentences(story: Story) -> list[str]:
    """As annotators read them, so that tokens and placeholders cost a story nothing."""
    return split_sentences(format_story(story.text)[0])
