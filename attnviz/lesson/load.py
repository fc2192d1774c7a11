"""From a path or a built-in name to a resolved lesson."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from attnviz.builtin import CONFIG, DEFAULT_LESSON, builtin_lessons
from attnviz.errors import InputError
from attnviz.lesson.file.fields import explain
from attnviz.lesson.file.overrides import Overrides, apply_overrides
from attnviz.lesson.file.schema import LessonFile
from attnviz.lesson.file.script import check_script
from attnviz.lesson.file.source import read_lesson_file
from attnviz.lesson.model import Example, Lesson
from attnviz.lesson.notices import drawn_notices, unused_embeddings
from attnviz.lesson.sections.passages import resolve_contexts, resolve_walkthrough
from attnviz.lesson.sections.pronoun import candidate_notices, resolve_pronoun
from attnviz.lesson.sections.route import resolve_route
from attnviz.lesson.sections.sizes import check_example
from attnviz.lesson.sections.theme import resolve_theme

_DEFAULT = builtin_lessons()[DEFAULT_LESSON]
_TEXTS = {"walkthrough": "sentence", "contexts": "sentences", "pronoun": "captures"}


def load_lesson(source: str | Path = DEFAULT_LESSON, overrides: Overrides | None = None) -> Lesson:
    """The lesson at a path or with a built-in name. Raises InputError if it cannot be used."""
    return load(source, overrides or Overrides())[0]


def find_lesson(source: str | Path) -> Path:
    path = Path(source)
    if not path.is_file() and str(source) in builtin_lessons():
        return builtin_lessons()[str(source)]
    if not path.exists():
        raise InputError(
            f"{source}: there is no such file. "
            f"The built-in lessons are: {', '.join(builtin_lessons())}."
        )
    return path


def load(source: str | Path, overrides: Overrides) -> tuple[Lesson, list[str]]:
    """The lesson, and what its lecturer should know about it."""
    path = find_lesson(source)
    try:
        own, beside = _read(path)
        inherited = {
            name: set(_read(_DEFAULT)[0][name]["embeddings"])
            for name in ("walkthrough", "contexts")
            if name not in own or path == _DEFAULT
        }
        file = _validate(own, overrides)
        lesson = _resolve(file, beside)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    notices = list(drawn_notices(lesson, hint=overrides.seed is not None))
    if "hook" in lesson.scenes:
        notices += candidate_notices(lesson.pronoun, guessed=file.pronoun.candidates is None)
    unused = unused_embeddings(file, lesson, inherited)
    return lesson, notices + [f"{source}: {warning}" for warning in unused]


def named_files(source: str | Path, overrides: Overrides) -> list[Path]:
    """The lesson file and the files that it names, whether or not they can be used."""
    try:
        path = find_lesson(source)
        own, beside = _read(path)
        file = _validate(own, overrides)
    except InputError:
        return [Path(source)]
    scenes = [entry.rpartition(":")[0] for entry in file.scenes]
    names = [*file.pronoun.captures, *scenes, file.voice, file.theme.font_folder]
    return [path, *(beside / name for name in names if name)]


def _read(path: Path) -> tuple[dict[str, Any], Path]:
    """A lesson's table, and where its paths start: for a built-in one, in the current folder."""
    table = read_lesson_file(path)
    if not path.is_relative_to(CONFIG):
        return table, path.parent
    if pronoun := table.get("pronoun"):
        pronoun["captures"] = [str(path.parent / name) for name in pronoun["captures"]]
    return table, Path()


def _validate(own: dict[str, Any], overrides: Overrides) -> LessonFile:
    default, _ = _read(_DEFAULT)
    texts = {name: {key: default[name][key]} for name, key in _TEXTS.items()}
    table = _with_texts(default | own, texts)
    apply_overrides(table, overrides)  # which may replace a whole section
    try:
        return LessonFile.model_validate(_with_texts(table, texts), context=LessonFile.model_fields)
    except ValidationError as error:
        raise explain(error) from error


def _with_texts(table: dict[str, Any], texts: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """A section that gives no text of its own has the built-in one."""
    sections = (name for name in texts if isinstance(table[name], dict))
    return table | {name: texts[name] | table[name] for name in sections}


def _resolve(file: LessonFile, beside: Path) -> Lesson:
    """Paths in the file are relative to the folder `beside`."""
    route = resolve_route(file.scenes, beside)
    captures = [beside / name for name in file.pronoun.captures]
    check_example(file.example)
    check_script(file.script, [chapter.name for chapter in route if chapter.file])
    return Lesson(
        title=file.title,
        seed=file.seed,
        theme=resolve_theme(file.theme, beside),
        voice=str((beside / file.voice).resolve()) if file.voice.endswith(".onnx") else file.voice,
        pace=file.pace,
        chapters=route,
        walkthrough=resolve_walkthrough(file.walkthrough, file.seed),
        example=Example(file.example.query, file.example.keys, file.example.values),
        contexts=resolve_contexts(file.contexts, file.seed),
        pronoun=resolve_pronoun(captures, file.pronoun.candidates),
        script=file.script,
    )
