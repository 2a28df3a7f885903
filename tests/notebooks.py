"""Run a notebook as Jupyter would."""

import nbclient

from helpers import BIN


def execute(notebook, workspace, monkeypatch):
    """Give the text that it shows, and the number of its pictures."""
    monkeypatch.setenv("PATH", str(BIN), prepend=":")
    monkeypatch.delenv("PYTHONPATH", raising=False)  # It would come before the workspace.
    nbclient.execute(notebook, cwd=str(workspace), timeout=120)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = [
        output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs
    ]
    return "\n".join(texts), sum("image/png" in output.get("data", {}) for output in outputs)
