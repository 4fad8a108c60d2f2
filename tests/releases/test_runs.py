import json

import pytest

from tests.releases.record_runs import add_data, tell
from tests.releases.test_releases import RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_its_runs_tell_the_same_stories(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add_data()
    for name, recorded in json.loads((release / "runs.json").read_text()).items():
        for old, new in zip(recorded["stories"], tell(name, recorded), strict=True):
            assert new.pop("rewards", []) == pytest.approx(old.pop("rewards", []), abs=1e-3), name
            assert new == old, name
