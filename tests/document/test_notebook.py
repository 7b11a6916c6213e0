import nbformat
from nbclient import NotebookClient


def test_a_notebook_shows_mathematics_and_survives_running_cells_again(tmp_path):
    names = 'n = doc.dims("n"); A = doc.matrix("A", n, n); S = doc.define("S", A + A.T, label="s"); S'
    cells = [
        ("start", 'from derive import *\ndoc = Handout("Notebook")'),
        ("names", names),
        ("slip", "doc.chain(S.T).eq(A.T + A).eq(2 * A)"),
        ("later", "doc.claim(Symmetric(S))"),
        ("names", names),
        ("slip", "doc.chain(S.T).eq(A.T + A).eq(S)"),
        ("end", "print([type(item).__name__ for item in doc.items])\ndoc.check()"),
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for _, source in cells])
    client = NotebookClient(notebook, timeout=60, resources={"metadata": {"path": str(tmp_path)}})
    with client.setup_kernel():
        message = client.kc.session.msg
        for number, (cell_id, _) in enumerate(cells):
            # As JupyterLab does, say which cell each request comes from.
            client.kc.session.msg = lambda *args, cell_id=cell_id, **more: (
                message(*args, **more) | {"metadata": {"cellId": cell_id}}
            )
            client.execute_cell(notebook.cells[number], number)
    shown = [cell.outputs[-1].data if cell.outputs else None for cell in notebook.cells]
    assert "S" in shown[1]["text/latex"]
    assert shown[2]["text/markdown"].startswith("- **proved** $")
    assert "- **refuted** $" in shown[2]["text/markdown"]
    assert "refuted" not in shown[5]["text/markdown"]
    assert notebook.cells[-1].outputs[0].text == "['Definition', 'Chain', 'Claim']\n"
    assert shown[-1]["text/plain"] == "3 proved"
