from pathlib import Path

import nbclient
import nbformat

NOTEBOOK = Path(__file__).parent.parent / "docs" / "tour.ipynb"


def test_the_notebook_runs_and_every_result_is_typeset(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbclient.NotebookClient(
        notebook, timeout=120, resources={"metadata": {"path": tmp_path}}
    ).execute()
    results = [out for cell in notebook.cells for out in cell.get("outputs", []) if "data" in out]
    assert len(results) == sum(cell.cell_type == "code" for cell in notebook.cells)
    for result in results:
        assert result.data.keys() & {"text/latex", "text/markdown", "text/html", "image/png"}
