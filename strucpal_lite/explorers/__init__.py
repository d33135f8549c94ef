"""Interactive figures that work in JupyterLab and on the static pages of the book."""
