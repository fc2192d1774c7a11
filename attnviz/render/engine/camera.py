"""Reads what a scene's camera sees, as marks where that is possible and otherwise as pixels."""

import math

from manim import Camera, PMobject, Rectangle, Scene, VMobject
from manim.mobject.types.image_mobject import AbstractImageMobject
from PIL.Image import Image, frombytes

from attnviz.film.pixel_marks import FRAME_WIDTH, Colour
from attnviz.render.draw_queue import png
from attnviz.render.job import View
from attnviz.stage.box import leaves
from attnviz.stage.marks import is_plain, mark_of, picture_of

_DRAWN = (VMobject, PMobject, AbstractImageMobject)  # a ValueTracker, say, is not


def camera_of(scene: Scene) -> Camera:
    assert isinstance(scene.camera, Camera)
    return scene.camera


def is_fixed(camera: Camera) -> bool:
    """Whether it looks at the ordinary frame, against one colour."""
    return (
        type(camera) is Camera
        and math.isclose(camera.frame_width, FRAME_WIDTH)
        and not (camera.frame_center.any() or camera.background_image)
        and camera.background_opacity == 1
    )


def view_of(scene: Scene) -> View | None:
    """The scene as marks, or None if it has an image, a gradient or a camera that has moved."""
    camera = camera_of(scene)
    drawn = (leaf for leaf in leaves(scene.mobjects) if isinstance(leaf, _DRAWN))
    if not (is_fixed(camera) and all(map(is_plain, drawn))):
        return None
    return View(picture_of(scene.mobjects), _background(camera))


def photograph(scene: Scene) -> Image:
    """The scene as Manim's own camera draws it."""
    scene.renderer.update_frame(scene)
    return camera_of(scene).get_image().convert("RGB")


def cut_out(scene: Scene) -> Image:
    """A photograph on a clear background."""
    camera = camera_of(scene)
    opacity, camera.background_opacity = camera.background_opacity, 0.0
    if camera.background is not None and not camera.background_image:
        camera.background[:] = 0  # Cairo's colours are multiplied by their opacity
    scene.renderer.update_frame(scene)
    image = camera.get_image()
    image = frombytes("RGBa", image.size, image.tobytes()).convert("RGBA")
    camera.background_opacity = opacity
    return image


def snapshot(scene: Scene, *, bare: bool) -> View:
    """The scene as a single mark that is painted with its photograph, for when `view_of` fails."""
    image, picture = cut_out(scene) if bare else photograph(scene), []
    if box := image.getbbox() if bare else (0, 0, *image.size):
        left, top, right, bottom = box
        pixel = FRAME_WIDTH / image.width
        mount = Rectangle(width=right - left, height=bottom - top, fill_opacity=1, stroke_width=0)
        mount.shift(((left + right - image.width) / 2, (image.height - top - bottom) / 2, 0))
        picture = [mark_of(mount).but(points=mount.points * pixel, image=png(image.crop(box)))]
    return View(picture, _background(camera_of(scene)))


def _background(camera: Camera) -> Colour:
    return tuple(camera.background_color.to_rgb().tolist())
