import json
import pickle
import random

import pytest

from exactropy.checking.reading.files import documents_in, read_file, read_text
from exactropy.errors import InputError


def places(document):
    return [link.place[1:] for formula in document.formulas() for link in formula.links()]


def test_a_notebook_gives_cell_and_line_and_its_code_is_not_read():
    cells = [
        {"cell_type": "code", "source": ["'$a = b$'"]},
        {"cell_type": "markdown", "source": ["Text\n", "$x = 1$"]},
        {"cell_type": "markdown", "source": "$$= 2$$"},
    ]
    assert places(read_text(json.dumps({"cells": cells}), "notes.ipynb")) == [(2, 2), (1, 3)]


@pytest.mark.parametrize("text", ["", "[]", '{"cells": [1]}', '{"worksheets": []}', "[" * 100_000])
def test_a_broken_notebook_is_refused(text):
    with pytest.raises(InputError, match="notebook"):
        read_text(text, "notes.ipynb")


@pytest.mark.parametrize("content", [b"\xef\xbb\xbfa\r\n$x = 1$\r\n", b"a\r$x\xe2\x80\x8b = 1$"])
def test_line_endings_and_invisible_characters_change_nothing(tmp_path, content):
    (tmp_path / "notes.md").write_bytes(content)
    assert places(read_file(tmp_path / "notes.md")) == [(2, None)]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_another_encoding_is_refused_with_the_way_out(tmp_path, encoding):
    (tmp_path / "notes.md").write_text("熵 $x = 1$", encoding)
    with pytest.raises(InputError, match="save the file as UTF-8"):
        read_file(tmp_path / "notes.md")


def test_text_with_no_suffix_is_latex_if_it_has_latex_structure():
    assert places(read_text("\\section{A}\n% $a = b$\n$x = 1$", "<stdin>")) == [(3, None)]
    assert places(read_text("50% of $x = 1$", "<stdin>")) == [(1, None)]


def test_a_folder_yields_its_documents_but_not_hidden_or_generated_ones(tmp_path):
    for name in ["b.md", "a/c.TEX", "a/d.py", ".git/e.md", "node_modules/f.md"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert documents_in(tmp_path) == [tmp_path / "b.md", tmp_path / "a/c.TEX"]


PIECES = r"""$ $ $$ \[ \] \( { } { } ( ) [ ] \\ & = = \le , . + - ^ _ | x 1 H \frac \sum \log \text{
    \begin{align} \end{align} \begin{cases} \end{cases} \begin{tabular}{c} \end{tabular} \def\a \a
    \newcommand #1 \underbrace \stackrel \quad \item \section % ` ``` <!-- --> > # 比特 \left \right
    \int d \partial \hat \mathbb \input{x} \to \forall s.t. max""".split()  # noqa: SIM905


@pytest.mark.parametrize("name", ["notes.tex", "notes.md", "notes.txt"])
def test_any_jumble_is_read_and_its_steps_lie_within_it(name):
    draw = random.Random(name)
    for _ in range(300):
        text = "".join(draw.choice(PIECES) + draw.choice(["", " ", "\n"]) for _ in range(40))
        document = pickle.loads(pickle.dumps(read_text(text, name)))
        assert all(1 <= line <= text.count("\n") + 1 for line, _ in places(document)), text
