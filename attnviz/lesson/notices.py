"""What a lecturer should know about a lesson that is valid."""

from collections.abc import Iterator, Mapping

from attnviz.lesson.file.schema import LessonFile
from attnviz.lesson.model import Lesson, Passage


def _sections(lesson: Lesson) -> dict[str, list[Passage]]:
    return {"walkthrough": [lesson.walkthrough], "contexts": lesson.contexts}


def drawn_notices(lesson: Lesson, *, hint: bool) -> Iterator[str]:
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
        rest = " The rest are given, here or by the built-in lesson; “seeded” draws them all."
        yield (
            f"Drawn from seed {lesson.seed}: {' and '.join(drawn) or 'no table'}."
            + rest * any_given
        )


def unused_embeddings(
    file: LessonFile, lesson: Lesson, inherited: Mapping[str, set[str]]
) -> Iterator[str]:
    """Those `inherited` from the built-in lesson are not the lecturer's concern."""
    for name, passages in _sections(lesson).items():
        excused = inherited.get(name, set()).union(*(passage.entries for passage in passages))
        if unused := [word for word in getattr(file, name).embeddings if word not in excused]:
            words = ", ".join(f"“{word}”" for word in unused[:10]) + ", …" * (len(unused) > 10)
            yield f"warning: {name}.embeddings: no word of the lesson uses {words}."
