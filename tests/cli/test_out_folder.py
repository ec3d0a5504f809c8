"""A command replaces its own earlier results, and nothing else."""

import pytest

COMMANDS = {
    "tyre": (["tyre", "synthetic_car", "--out", "out/sheet.png"], "sheet.png"),
    "linkage": (["linkage", "double_wishbone", "--out", "out"], "corner.xml"),
}


@pytest.mark.parametrize(("words", "name"), COMMANDS.values(), ids=COMMANDS)
def test_a_result_is_replaced_until_somebody_edits_it(mjc, words, name, tmp_path):
    for _ in range(2):
        assert mjc(*words, cwd=tmp_path).returncode == 0
    (tmp_path / "out" / name).write_text("mine")
    refused = mjc(*words, cwd=tmp_path)
    assert refused.returncode == 2 and f"{name} exists already" in refused.stdout
    assert (tmp_path / "out" / name).read_text() == "mine"
