import json

import pytest

from exactropy.cli.main import run


@pytest.mark.parametrize(
    ("arguments", "status", "verdict", "evidence"),
    [
        (["I(X;Z) <= I(X;Y)", "--given", "X -> Y -> Z"], 0, "proved", {"certificate"}),
        (["-H(X) >= 0"], 1, "refuted", {"counterexample"}),
        (["H(X) <= H(Y)", "--given", "coarser(X,Y)"], 3, "unknown", set()),
    ],
)
def test_the_verdict_sets_the_status_and_the_keys(arguments, status, verdict, evidence, capsys):
    assert run(["prove", *arguments, "--format", "json"]) == status
    answer = json.loads(capsys.readouterr().out)
    assert answer["verdict"] == verdict
    assert answer.keys() & {"certificate", "counterexample"} == evidence


def test_verify_tells_a_valid_file_from_an_invalid_and_a_malformed_one(tmp_path, capsys):
    path = tmp_path / "proof.json"
    assert run(["prove", "H(X|Y) <= H(X)", "--certificate", str(path)]) == 0
    assert run(["verify", str(path)]) == 0
    assert "Valid: this proves H(X|Y) <= H(X)." in capsys.readouterr().out
    path.write_text(path.read_text().replace("<=", ">="))
    assert run(["verify", str(path)]) == 1
    path.write_text("[]")
    assert run(["verify", str(path)]) == 2
