"""Join the JavaScript modules into one script, so that nobody needs Node to use them.

Browsers refuse to import modules from file://, and anywidget wants a single source. The modules
keep to `import { a, b } from "./x.js"` and `export function` or `export const`, which is all that
this translates.
"""

import re
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:function|async function|const) (\w+))", re.MULTILINE)


def source(name: str | Path) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def script(entry: str, call: str) -> str:
    """A classic script for a static page, which makes that `call` into the module `entry`."""
    return f'"use strict";\n{{\n{link(entry)}\nmodules["{entry}"].{call};\n}}\n'


def link(entry: str) -> str:
    """Define `modules[name]` for `entry` and all that it imports, each after its imports."""
    linked: dict[str, str] = {}

    def add(path: Path) -> str:
        name = path.resolve().relative_to(FOLDER).as_posix()
        if name not in linked:
            exports = ", ".join(match[2] for match in EXPORT.finditer(source(path)))
            body = IMPORT.sub(
                lambda match: f'const {match[1]} = modules["{add(path.parent / match[2])}"];',
                EXPORT.sub(r"\1", source(path)),
            )
            linked[name] = f'modules["{name}"] = (() => {{\n{body}return {{ {exports} }};\n}})();'
        return name

    add(FOLDER / entry)
    return "\n".join(["const modules = {};", *linked.values()])
