import os
import tempfile
from types import SimpleNamespace

import pytest

from balloon_app.base.errors import UserError
from balloon_app.shell.outputs import require_writable


def test_a_folder_is_tried_without_leaving_a_trace(tmp_path):
    require_writable(tmp_path / "not" / "yet")
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_windows_denies_is_refused_at_once(tmp_path, monkeypatch):
    """There `os.access` says that it is writable, and tempfile takes the refusal for a clash of names."""
    tries = []

    def deny(path, *_):
        assert not tries
        tries.append(path)
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "open", deny)
    monkeypatch.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    with pytest.raises(UserError, match="Permission denied"):
        require_writable(tmp_path)
