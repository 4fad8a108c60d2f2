"""Renders a chart to a file for a paper, with no browser and no network."""

from typing import Literal

import altair as alt
import vl_convert

Format = Literal["svg", "pdf"]


def chart_bytes(chart: alt.TopLevelMixin, form: Format) -> bytes:
    with alt.data_transformers.disable_max_rows():
        spec = chart.to_dict(validate=False)
    if form == "pdf":
        return vl_convert.vegalite_to_pdf(spec, allowed_base_urls=[])
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
