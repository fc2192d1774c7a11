"""The stops along a stream on the block's map, and the stretch of the map that each one has."""

from collections.abc import Collection

from attnviz.stage.box import PX, Box

# The stops along a stream. A vector is drawn at a rest, and a branch runs from fork to add.
ORDER = {
    "pre": "word, rest 0, fork 1, norm 1, attention, projection, add 1, rest 1, "
    "fork 2, norm 2, mlp, add 2, rest 2, norm 3, tip, next",
    "post": "word, rest 0, fork 1, attention, projection, add 1, norm 1, rest 1, "
    "fork 2, mlp, add 2, norm 2, rest 2, tip, next",
    "none": "word, fork 1, attention, add 1, fork 2, mlp, add 2, tip, next",
}
# Each kind of stop has a share of the length: in the large map, and in the rail.
SHARES = {
    **{"word": (124, 54), "rest": (80, 0), "fork": (12, 6), "norm": (120, 36)},
    **{"attention": (270, 50), "projection": (92, 38), "add": (56, 36), "mlp": (144, 50)},
    **{"tip": (22, 4), "next": (150, 50)},
}
ROOMY = 1300 * PX  # a map this wide keeps room for the stops that it leaves out


def stops_in(box: Box, norm: str, without: Collection[str]) -> dict[str, Box]:
    """Each stop's stretch of a box, in order, but for the stops and kinds in `without`."""
    order = ORDER[norm].split(", ")
    kept = [it for it in order if {it, kind_of(it)}.isdisjoint(without)]
    is_roomy = box.width > box.height and box.width >= ROOMY
    return _only(kept, _spaced(box, order), norm) if is_roomy else _spaced(box, kept)


def _spaced(box: Box, order: list[str]) -> dict[str, Box]:
    is_wide = box.width > box.height
    shares = {stop: share for stop in order if (share := SHARES[kind_of(stop)][not is_wide])}
    split, gap = (box.columns, box.width / 110) if is_wide else (box.rows, box.height / 46)
    return dict(zip(shares, split(*shares.values(), gap=gap), strict=True))


def kind_of(stop: str) -> str:
    return stop.partition(" ")[0]


def _only(kept: list[str], stops: dict[str, Box], norm: str) -> dict[str, Box]:
    """The `kept` stops. The room of a norm that is left out goes to the rest beside it."""
    stops = dict(stops)
    for n in (1, 2, 3):
        if (free := stops.get(f"norm {n}")) is None or f"norm {n}" in kept:
            continue
        rest = f"rest {n - (norm == 'pre')}"
        left, right = min(free.left, stops[rest].left), max(free.right, stops[rest].right)
        stops[rest] = free._replace(left=left, right=right).shrunk_to(1.7 * stops[rest].width)
        if norm == "pre" and (fork := stops.get(f"fork {n}")):
            stops[f"fork {n}"] = free._replace(left=free.right - fork.width)
    return {stop: box for stop, box in stops.items() if stop in kept}
