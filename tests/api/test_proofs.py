import json

import pytest

import exactropy as ex


def test_a_decision_is_true_or_false_only_where_it_is_certain():
    assert ex.prove("H(X|Y) <= H(X)")
    assert not ex.prove("H(X|Y) >= H(X)")
    with pytest.raises(ex.Undecided):
        bool(ex.prove("H(X) <= H(Y)", "coarser(X, Y)"))


@pytest.mark.parametrize(
    ("claim", "given", "cause"),
    [
        ("H(X)", [], "not a statement"),
        ("H(X) >= 0", ["X Y Z"], "not a statement"),
        ("I(X) >= 0", [], r"Write it as I\(X;Y\)"),
        ("Y = f(X)", ["H(Y|X) = 0"], "can only be an assumption"),
        ("H(X) >=", [], "ends too early"),
        (True, [], "is text, not bool"),
        ("H(X) >= 0", None, "is text, not NoneType"),
    ],
)
def test_bad_input_is_refused_with_its_cause(claim, given, cause):
    with pytest.raises(ex.InputError, match=cause):
        ex.prove(claim, given)


def test_evidence_is_taken_as_data_text_bytes_or_a_file(tmp_path):
    decision = ex.prove("I(X;Y) = 0", "X ⊥ Y")
    saved, path = json.dumps(decision.certificate, ensure_ascii=False), tmp_path / "proof.json"
    path.write_text(saved, "utf-8-sig")
    for evidence in (decision, decision.certificate, saved, saved.encode(), path, str(path)):
        assert ex.verify(evidence).given == ["X ⊥ Y"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ex.InputError, match=r"cannot read .*absent\.json"):
        ex.verify(tmp_path / "absent.json")
