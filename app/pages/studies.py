"""The studies."""

import streamlit as st

from storyjury.db.workspace import Workspace


def render(workspace: Workspace) -> None:
    st.text("No study is open.")
