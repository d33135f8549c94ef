"""Find the course's sources, and write them out without touching anyone's work."""

from pathlib import Path

from strucpal_lite.files import write_atomically

# A wheel carries the sources inside the package. An editable install has them in its checkout.
_PACKAGED = Path(__file__).with_name("sources")
INSTALLED = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2]
TOP_FILES = ["LICENSE", "LICENSE-TEXT", "_config.yml", "_toc.yml"]


def holds_course(folder: Path) -> bool:
    config = folder / "_config.yml"
    return (folder / "_toc.yml").is_file() and b"strucpal_lite" in _content(config)


def sources(course: Path) -> dict[str, bytes]:
    """Every file of the course, by relative path. The table of contents comes last."""
    paths = [*sorted(course.glob("book/**/*")), *sorted(course.glob("notebooks/**/*"))]
    names = [path.relative_to(course).as_posix() for path in paths] + TOP_FILES
    return {
        name: (course / name).read_bytes()
        for name in names
        if "/." not in name and (course / name).is_file()
    }


def student_files(course: Path, install: str | None = None) -> dict[str, bytes]:
    """The chapters without solutions, and the pages that they link to."""
    import nbformat

    from strucpal_lite.publishing import chapters

    files = sources(course)
    for name in ["_config.yml", "_toc.yml"]:
        del files[name]
    for name in files:
        if name.endswith(".ipynb"):
            copy = chapters.for_students(chapters.read(course / name), install)
            files[name] = f"{nbformat.writes(copy)}\n".encode()
    return files


def write_missing(files: dict[str, bytes], folder: Path) -> list[str]:
    """Write the files that ``folder`` lacks. Return the names of those it has in another form."""
    kept = []
    for name, content in files.items():
        path = folder / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
        elif _content(path) != content:
            kept.append(name)
    return kept


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
