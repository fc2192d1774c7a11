"""What a scene's camera sees: as marks where they tell all, and otherwise as pixels."""

import math

from manim import Camera, PMobject, Scene, VMobject
from manim.mobject.types.image_mobject import AbstractImageMobject
from PIL.Image import Image

from attnviz.film.stamps import FRAME_WIDTH
from attnviz.render.job import View
from attnviz.stage.box import leaves
from attnviz.stage.marks import is_plain, picture_of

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
    camera = camera_of(scene)
    drawn = (leaf for leaf in leaves(scene.mobjects) if isinstance(leaf, _DRAWN))
    if not (is_fixed(camera) and all(map(is_plain, drawn))):
        return None
    return View(picture_of(scene.mobjects), tuple(camera.background_color.to_rgb().tolist()))


def photograph(scene: Scene) -> Image:
    scene.renderer.update_frame(scene)
    return camera_of(scene).get_image().convert("RGB")
