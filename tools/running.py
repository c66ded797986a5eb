"""``python -m tools.running``: run lessons through papermill, two at a time."""

import argparse
import ast
import json
import os
import signal
import sys
from pathlib import Path
from typing import Any

import yaml

import helpers
from helpers._core.parallel import sweep


def parameter_names(lesson: Path) -> set[str]:
    """The names that a lesson's ``parameters`` cell assigns. papermill's own search misses some."""
    cells = json.loads(lesson.read_bytes())["cells"]
    tagged = [cell for cell in cells if "parameters" in cell["metadata"].get("tags", [])]
    code = "\n".join("".join(cell["source"]) for cell in tagged)
    names = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def parse_settings(settings: list[str], lessons: list[Path]) -> dict[str, Any]:
    """Read NAME=VALUE pairs: paths as text, the rest as YAML. Some lesson must have each name."""
    known = set().union(*map(parameter_names, lessons))
    parameters: dict[str, Any] = {}
    for setting in settings:
        name, _, text = setting.partition("=")
        name = name.lower()
        if name not in known:
            names = ", ".join(sorted(known)).upper()
            raise ValueError(f"unknown parameter {name.upper()}; choose from {names}")
        try:
            if name == "tables" and text.startswith("["):
                items = yaml.load(text, yaml.BaseLoader)
                parameters[name] = [os.path.expanduser(str(item)) for item in items]
            elif name in ("tables", "output_dir", "path"):
                parameters[name] = os.path.expanduser(text)
            else:
                parameters[name] = yaml.safe_load(text)
        except yaml.YAMLError:
            raise ValueError(f"cannot read the value in {setting}") from None
    return parameters


def run_lesson(lesson: Path, copy: Path, parameters: dict[str, Any]) -> None:
    """Run a lesson with those of the parameters that it has, and save the executed copy."""
    # jsonschema would spend over a second on this optional grammar, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from tools.execution import execute  # takes seconds to import, and only the workers need it

    names = parameter_names(lesson)
    execute(lesson, copy, {name: value for name, value in parameters.items() if name in names})


def run_lessons(lessons: list[Path], settings: list[str], folder: Path | None) -> None:
    """Run the lessons into ``folder``, or in place. The tables are fetched first, once."""
    if settings and folder is None:
        raise ValueError("a lesson is stored at its defaults; with parameters, give --into")
    parameters = parse_settings(settings, lessons)
    print(helpers.load_tables(parameters.get("tables", "auto")).note, flush=True)
    # Those with a sweep go first, so that no core idles at the end.
    lessons = sorted(lessons, key=lambda path: not {"recompute", "seeds"} & parameter_names(path))
    tasks = [(path, folder / path.name if folder else path, parameters) for path in lessons]
    sweep(run_lesson, tasks, n_jobs=2)


def main() -> None:
    """Run the lessons named on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="+", metavar="LESSON or NAME=VALUE")
    parser.add_argument("--into", type=Path, help="the folder for the copies; by default, in place")
    arguments = parser.parse_args()
    settings = [word for word in arguments.words if "=" in word]
    lessons = sorted({Path(word) for word in arguments.words if "=" not in word})
    os.environ["ENMF_PROGRESS"] = "terminal"
    # A closing kernel stops joblib's workers, whose tracker then cleans up and says so at length.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run_lessons(lessons, settings, arguments.into)
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
