import errno

import pytest

from nnunet_pancreas.files import atomic_path, remove_partials, write_text
from nnunet_pancreas.parallel import run_each


def test_the_longest_name_can_be_written(tmp_path):
    write_text(path := tmp_path / ("췌" * 85), "whole")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "whole")]


def test_a_full_disk_names_the_file_and_leaves_the_old_one(tmp_path):
    write_text(path := tmp_path / "a.txt", "old")
    with pytest.raises(OSError, match=r"No space.*a\.txt'") as raised, atomic_path(path) as partial:
        partial.write_text("ne")
        raise OSError("With tag (7FE0,0010)") from OSError(errno.ENOSPC, "No space")  # as pydicom passes it on
    assert raised.value.errno == errno.ENOSPC
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_only_our_own_partial_files_are_removed(tmp_path):
    for name in (".a[1].csv.0123abcd.partial", ".b.csv.0123abcd.partial", ".download.partial"):
        (tmp_path / name).touch()
    remove_partials(tmp_path, "a[1].csv")
    assert sorted(file.name for file in tmp_path.iterdir()) == [".b.csv.0123abcd.partial", ".download.partial"]
    remove_partials(tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == [".download.partial"]


@pytest.mark.parametrize("workers", [0, 1])
def test_a_full_disk_ends_a_batch_but_another_error_does_not(workers):
    outcomes = run_each(exec, [f"raise OSError({code}, 'why')" for code in (errno.EIO, errno.ENOSPC, 1)], workers)
    assert "why" in next(outcomes)[1].message
    with pytest.raises(OSError) as raised:
        next(outcomes)
    assert raised.value.errno == errno.ENOSPC
