"""Explorers in a real browser, for their benchmark and their tests."""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import Page

from strucpal_lite.explorers import assets

PATIENCE = 120  # seconds, for a busy machine


def static_page(*explorers: str) -> str:
    """A page that holds the HTML of some explorers as the book would."""
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Explorers</title>'
        '<meta name="viewport" content="width=device-width">'
        f"<style>main {{ max-width: 720px }} {assets.source('explorers.css')}</style>"
        f"<main>{''.join(explorers)}</main>"
        f"<script>{assets.script('js/page.js', 'startExplorers()')}</script></html>"
    )


@contextmanager
def jupyter_lab(page: Page, folder: Path, cells: list[str]) -> Iterator[None]:
    """Start a JupyterLab of our own, open a notebook of `cells` in `page`, and run them."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "explorers.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    token = secrets.token_hex()
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *(f"--ip={address[0]}", f"--port={address[1]}", "--ServerApp.port_retries=0"),
        "--expose-app-in-browser",
        # Nothing may go to the internet.
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    homes = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    environment = os.environ | {home: str(folder / f".{home}") for home in homes}
    environment["JUPYTER_TOKEN"] = token
    log = folder / "lab.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=folder, env=environment, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE
        while "is running at" not in log.read_text():
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
            time.sleep(0.1)
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(f"http://{address[0]}:{address[1]}/lab/tree/explorers.ipynb?token={token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }")
        yield
    finally:
        page.goto("about:blank")
        server.terminate()  # it shuts its kernel down first
        server.wait(PATIENCE)
