"""A settled frame as SVG, drawn by the same camera as the pictures."""

import re
from io import BytesIO
from typing import Any

import cairo
import numpy as np
from manim import Camera, Mobject, Scene, VMobject
from PIL.Image import Image

from attnviz.film.beat import Area
from attnviz.render.engine.camera import camera_of, cut_out, is_fixed, photograph

WIDTH, HEIGHT = 1920, 1080
FINEST = 1 / 8  # pixels


class _VectorPen(Camera):
    def set_cairo_context_color(self, ctx: Any, rgbas: Any, vmobject: VMobject) -> Any:
        """Undo Manim's swap of red and blue, which suits pixels and not an SVG."""
        return super().set_cairo_context_color(ctx, np.asarray(rgbas)[:, [2, 1, 0, 3]], vmobject)

    def transform_points_pre_display(self, mobject: Mobject, points: Any) -> Any:
        """Round the points, since digits too fine to see would be half the file."""
        grid = FINEST * self.frame_height / HEIGHT
        return (super().transform_points_pre_display(mobject, points) / grid).round() * grid


def svg_of(scene: Scene, area: Area, *, bare: bool) -> bytes:
    """This area of the scene's frame, as the bytes of an SVG file."""
    camera = camera_of(scene)
    members = camera.get_mobjects_to_display([*scene.mobjects, *scene.foreground_mobjects])
    vectors = [m for m in members if isinstance(m, VMobject) and not m.get_background_image()]
    # In memory, since Cairo says nothing of a write that fails as it finishes a file.
    with cairo.SVGSurface(file := BytesIO(), area.width, area.height) as surface:
        surface.set_document_unit(cairo.SVGUnit.PX)
        context = cairo.Context(surface)
        context.translate(-area.left, -area.top)
        if is_fixed(camera) and len(vectors) == len(members):
            if not bare:
                context.set_source_rgb(*camera.background_color.to_rgb())
                context.paint()
            _paint_vectors(context, camera, vectors)
        else:
            _paint_picture(context, cut_out(scene) if bare else photograph(scene))
    # Cairo names the surface by how many the process has made, which would vary between runs.
    return re.sub(rb' id="surface\d+"', b"", file.getvalue(), count=1)


def _paint_vectors(context: Any, camera: Camera, vectors: list[VMobject]) -> None:
    context.translate(WIDTH / 2, HEIGHT / 2)
    context.scale(WIDTH / camera.frame_width, -WIDTH / camera.frame_width)
    pen = _VectorPen(pixel_width=16, pixel_height=9)
    for member in vectors:
        pen.set_cairo_context_path(context, member)
        if png := vars(member).get("image"):
            _paint_image(context, png)
            continue
        pen.apply_stroke(context, member, background=True)
        if member.get_fill_rgbas()[:, 3].any():
            pen.apply_fill(context, member)
        pen.apply_stroke(context, member)


def _paint_image(context: Any, png: bytes) -> None:
    """Paint the image over the current path, which is a rectangle."""
    image = cairo.ImageSurface.create_from_png(BytesIO(png))
    left, bottom, right, top = context.path_extents()
    context.new_path()
    context.save()
    context.translate(left, top)
    context.scale((right - left) / image.get_width(), (bottom - top) / image.get_height())
    context.set_source_surface(image)
    context.paint()
    context.restore()


def _paint_picture(context: Any, picture: Image) -> None:
    """A frame with an image or another camera goes in whole, as pixels."""
    pixels = memoryview(bytearray(picture.convert("RGBA").tobytes("raw", "BGRa")))
    context.scale(WIDTH / picture.width, HEIGHT / picture.height)
    context.set_source_surface(
        cairo.ImageSurface.create_for_data(pixels, cairo.FORMAT_ARGB32, *picture.size)
    )
    context.paint()
