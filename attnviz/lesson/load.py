"""From a path or a built-in name to a resolved lesson."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from attnviz.errors import InputError
from attnviz.lesson.builtin import CONFIG, DEFAULT_LESSON, builtin_lessons
from attnviz.lesson.fields import explain
from attnviz.lesson.look import resolve_theme
from attnviz.lesson.model import Example, Lesson, Passage
from attnviz.lesson.overrides import Overrides, apply_overrides
from attnviz.lesson.passages import resolve_contexts, resolve_walkthrough
from attnviz.lesson.pronoun import resolve_pronoun
from attnviz.lesson.route import resolve_route
from attnviz.lesson.schema import LessonFile
from attnviz.lesson.script_check import check_script
from attnviz.lesson.shapes import check_example
from attnviz.lesson.source import read_lesson_file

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
        own = read_lesson_file(path)
        file = _validate(own, overrides)
        lesson = _resolve(file, path.parent)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    notices = list(_drawn_notices(lesson, hint=overrides.seed is not None))
    if not path.is_relative_to(CONFIG):
        notices += [f"{source}: {warning}" for warning in _unused_embeddings(own, lesson)]
    return lesson, notices


def named_files(source: str | Path, overrides: Overrides) -> list[Path]:
    """The lesson file and the files that it names, whether or not they can be used."""
    try:
        path = find_lesson(source)
        file = _validate(read_lesson_file(path), overrides)
    except InputError:
        return [Path(source)]
    scenes = [entry.rpartition(":")[0] for entry in file.scenes]
    names = [*file.pronoun.captures, *scenes, file.voice, file.theme.font_folder]
    return [path, *(path.parent / name for name in names if name)]


def _validate(own: dict[str, Any], overrides: Overrides) -> LessonFile:
    default_path = builtin_lessons()[DEFAULT_LESSON]
    default = read_lesson_file(default_path)
    pronoun = default["pronoun"]
    pronoun["captures"] = [str(default_path.parent / name) for name in pronoun["captures"]]
    texts = {name: {key: default[name][key]} for name, key in _TEXTS.items()}
    table = _with_texts(default | own, texts)
    apply_overrides(table, overrides)  # which may replace a whole section
    try:
        return LessonFile.model_validate(_with_texts(table, texts))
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


def _sections(lesson: Lesson) -> dict[str, list[Passage]]:
    return {"walkthrough": [lesson.walkthrough], "contexts": lesson.contexts}


def _drawn_notices(lesson: Lesson, *, hint: bool) -> Iterator[str]:
    drawn, any_given = [], False
    for name, passages in _sections(lesson).items():
        words = dict.fromkeys(word for passage in passages for word in passage.drawn_words)
        heads = passages[0].drawn_matrices
        tables = [f"embeddings of {', '.join(words)}"] if words else []
        for number, keys in enumerate(heads, 1):
            if keys:
                owner = f" of head {number}" if len(heads) > 1 else ""
                tables.append(", ".join(key.upper() for key in keys) + owner)
        drawn += [f"{name} ({'; '.join(tables)})"] if tables else []
        any_given |= any(len(keys) < 3 for keys in heads)
        any_given |= any(set(passage.entries) - set(words) for passage in passages)
    if drawn or hint:
        rest = " The other tables are given; in the lesson “seeded” the seed draws them all."
        yield (
            f"Drawn from seed {lesson.seed}: {' and '.join(drawn) or 'no table'}."
            + rest * any_given
        )


def _unused_embeddings(own: dict[str, Any], lesson: Lesson) -> Iterator[str]:
    for name, passages in _sections(lesson).items():
        used = {entry for passage in passages for entry in passage.entries}
        section = own.get(name)
        given = section.get("embeddings") if isinstance(section, dict) else None
        if isinstance(given, dict) and (unused := [word for word in given if word not in used]):
            words = ", ".join(f"“{word}”" for word in unused[:10]) + ", …" * (len(unused) > 10)
            yield f"warning: {name}.embeddings: no word of the lesson uses {words}."
