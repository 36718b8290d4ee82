"""Python's own ways to save, over older files, when the disk fills."""

import resource

import pytest
from sweep_scenes import MASS, spring

import turnbuckle


@pytest.mark.parametrize(
    "saver",
    [
        lambda: spring().save,
        lambda: spring().run().show().save,
        lambda: turnbuckle.sweep(spring(), {MASS: [1, 2]}, executor="serial").to_csv,
    ],
    ids=["scene", "page", "table"],
)
def test_the_old_file_stays(saver, tmp_path):
    save, path = saver(), tmp_path / "file"
    path.write_text("old")
    path.chmod(0o640)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, limits[1]))
    try:
        with pytest.raises(turnbuckle.FileAccessError, match="too large"):
            save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    save(path)
    assert path.stat().st_size > 20
    assert path.stat().st_mode & 0o777 == 0o640
