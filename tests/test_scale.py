"""Very many slides, and very many workers."""

import json
import sys
from unittest.mock import patch

from attnviz import workers
from attnviz.lesson import brief, load_lesson


def test_the_references_are_not_worked_out_again_for_each_pair_of_slides(write):
    names = [f"s{number}" for number in range(30)]
    slides = "".join(f'slides.{name}.title = "Slide {name}"\n' for name in names)
    lesson = load_lesson(write(f"scenes = {json.dumps(names)}\n{slides}"))
    with patch.object(brief, "references", wraps=brief.references) as references:
        briefs = brief.briefs_for(lesson)
    assert references.call_count <= len(names)
    assert (briefs[7].title, list(briefs[7].ahead)) == ("Slide s7", names[8:])


def test_windows_is_never_asked_for_more_than_61_workers():
    with patch.object(workers, "ProcessPoolExecutor") as pool:
        workers.Workers(2).close()  # which imports what it needs for the real platform
        with patch.object(sys, "platform", "win32"):
            workers.Workers(128).close()
    assert [call.args[0] for call in pool.call_args_list] == [2, 61]
