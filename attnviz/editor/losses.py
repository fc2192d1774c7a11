"""Notices when a text editor saves an old buffer over changes that were made in the page."""

from functools import partial
from typing import Any

from attnviz.editor.keys import Key, differences, leaves
from attnviz.editor.merging import distance, merged
from attnviz.lesson.resolve.bases import Table


class Losses:
    """The page's changes that are no longer in the file.

    A loss is kept until the change is made again, or until the lecturer gives it up.
    """

    def __init__(self) -> None:
        self.lost: dict[Key, Any] = {}  # the value that each key would have with its change
        self._replaced: dict[Key, list[Any]] = {}  # the earlier values that the page wrote over
        self._before_emptying: Table = {}  # what the file held, while it is empty

    def saved_by_page(self, old: Table, new: Table) -> None:
        before, self._before_emptying = dict(leaves(old)), {}
        for key, value in differences(old, new).items():
            self._replaced.setdefault(key, []).append(before.get(key))
            if key in self.lost:  # a change to one cell does not bring back another
                self._note(key, merged(before.get(key), self.lost[key], value), value)

    def saved_elsewhere(self, old: Table, new: Table) -> None:
        """Work out which version of each value the text editor started from, and what it lacks.

        Many text editors empty the file before they write it, so an empty file is passed over.
        """
        old = old or self._before_emptying
        self._before_emptying = {} if new else old
        if not new:
            return
        before, changes = dict(leaves(old)), differences(old, new)
        for key, earlier in self._replaced.items():
            if key not in changes:
                continue
            ours, theirs = self.lost.get(key, before.get(key)), changes[key]
            base = min([ours, *reversed(earlier)], key=partial(distance, theirs))
            self._note(key, merged(base, ours, theirs), theirs)

    def give_up(self) -> None:
        for key in self.lost:
            del self._replaced[key]
        self.lost = {}

    def _note(self, key: Key, wanted: Any, actual: Any) -> None:
        if wanted == actual:
            self.lost.pop(key, None)
        else:
            self.lost[key] = wanted
