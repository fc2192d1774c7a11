"""Square brackets round a vector that is drawn by hand."""

from attnviz.stage import PX, Box, Drawable, shapes


def brackets(body: Box, role: str) -> Drawable:
    left, bottom, right, top = body.inset(-8 * PX)
    lip = min(0.16, body.width / 4)
    return [
        shapes.curve([(x + inwards, top), (x, top), (x, bottom), (x + inwards, bottom)], role, 5)
        for x, inwards in ((left, lip), (right, -lip))
    ]
