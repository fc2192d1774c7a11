"""A settled frame as SVG, drawn by the same camera as the pictures."""

from pathlib import Path
from typing import Any

import cairo
import numpy as np
from manim import Camera, Mobject, Scene, VMobject

from attnviz.render.engine.camera import vectors_only
from attnviz.render.engine.renderer import FastRenderer

WIDTH, HEIGHT = 1920, 1080
FINEST = 1 / 8  # pixels


class _VectorPen(Camera):
    def set_cairo_context_color(self, ctx: Any, rgbas: Any, vmobject: VMobject) -> Any:
        """Manim swaps red and blue, to suit the byte order of Cairo's pixels."""
        return super().set_cairo_context_color(ctx, np.asarray(rgbas)[:, [2, 1, 0, 3]], vmobject)

    def transform_points_pre_display(self, mobject: Mobject, points: Any) -> Any:
        """Digits finer than can be seen would be half of the file."""
        grid = FINEST * self.frame_height / HEIGHT
        return (super().transform_points_pre_display(mobject, points) / grid).round() * grid


def write_svg(scene: Scene, renderer: FastRenderer, path: Path) -> None:
    camera = renderer.camera
    members = camera.get_mobjects_to_display([*scene.mobjects, *scene.foreground_mobjects])
    with path.open("wb") as file, cairo.SVGSurface(file, WIDTH, HEIGHT) as surface:
        surface.set_document_unit(cairo.SVGUnit.PX)
        context = cairo.Context(surface)
        vectors = vectors_only(members)
        if vectors is None or scene.camera_class is not Camera:
            _paint_picture(context, scene, renderer)
            return
        context.set_source_rgb(*camera.background_color.to_rgb())
        context.paint()
        context.translate(WIDTH / 2, HEIGHT / 2)
        context.scale(WIDTH / camera.frame_width, -HEIGHT / camera.frame_height)
        pen = _VectorPen(pixel_width=16, pixel_height=9)
        for member in vectors:
            pen.set_cairo_context_path(context, member)
            pen.apply_stroke(context, member, background=True)
            if member.get_fill_rgbas()[:, 3].any():
                pen.apply_fill(context, member)
            pen.apply_stroke(context, member)


def _paint_picture(context: Any, scene: Scene, renderer: FastRenderer) -> None:
    """A frame with an image or another camera goes in whole, as pixels."""
    picture = renderer.picture(scene)
    pixels = memoryview(bytearray(picture.tobytes("raw", "BGRX")))
    context.scale(WIDTH / picture.width, HEIGHT / picture.height)
    context.set_source_surface(
        cairo.ImageSurface.create_for_data(pixels, cairo.FORMAT_RGB24, *picture.size)
    )
    context.paint()
