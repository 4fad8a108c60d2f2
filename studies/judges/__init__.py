"""Puts a study to a model. Its answers are model-labelled, and are kept apart from people's."""
