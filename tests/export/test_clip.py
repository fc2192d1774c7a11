"""`attnviz clip`."""

import av
import numpy as np
import pytest
from av.video.reformatter import Colorspace
from PIL import Image, ImageSequence
from scipy import ndimage

from tests.lessons import OWN, WEIGHTS, frames_of, own_scene, psnr

TWO_BEATS = f"{WEIGHTS}\nself.beat('next').show(RunTables(self.label, self.walkthrough).q)"


@pytest.fixture
def lesson(write):
    write(own_scene(TWO_BEATS), "mine.py")
    return write(f'{OWN}next.caption = "Next."\n')


def played(path):
    """Its frames, and its length in seconds."""
    if path.suffix == ".mp4":
        frames = [it.to_image(src_colorspace=Colorspace.ITU709) for it in frames_of(path)]
        with av.open(path) as file:
            return frames, file.duration / av.time_base
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        frames = [it.convert("RGB") for it in ImageSequence.Iterator(image)]
    return frames, sum(frame.info["duration"] for frame in frames) / 1000


@pytest.mark.slow
def test_each_format_plays_as_long_and_ends_on_the_slide(attnviz, lesson, tmp_path):
    attnviz("slides", lesson, "-q", "low", "-o", "out")
    first, last = (Image.open(it) for it in sorted((tmp_path / "out/slides").iterdir()))
    lengths = []
    for name, least in {"a.GIF": 45, "new/a.webp": 60, "a.mp4": 35}.items():
        attnviz("clip", lesson, "--scene=mine", "--beat=next", "-q", "low", "-o", name)
        frames, seconds = played(tmp_path / name)
        assert psnr(frames[-1], last) > least > psnr(frames[0], last), name
        assert psnr(frames[0], first) > psnr(frames[0], last)
        lengths.append(seconds)
    assert lengths == pytest.approx([lengths[-1]] * 3, abs=0.1)

    attnviz("clip", lesson, "--scene=mine", "--bare", "-o", "bare.gif")
    frames, _ = played(tmp_path / "bare.gif")
    assert frames[-1].height < 350  # the stage's height
    for frame in frames:  # nothing is ever cut off
        pixels = np.asarray(frame)
        edges = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        assert np.abs(edges.astype(int) - last.getpixel((0, 0))).max() <= 1
    assert max(len(frame.getcolors()) for frame in frames) > 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--scene=mask -o a.avi", "needs to end in .gif, .webp or .mp4"),
        ("--scene=masc -o a.gif", "Did you mean “mask”"),
        ("--scene=mask --beat=futur -o a.gif", "Did you mean “future”"),
        ('--scene=mask --beat=add --set=drop=["mask.add"] -o a.gif', 'leaves out "mask.add"'),
        ("--scene=mask -o a.gif/b.gif", "cannot be written"),
        ("--scene=title --set=author=A --bare -o a.gif", "only words"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(attnviz, write, tmp_path, arguments, message):
    earlier = write("GIF89a, earlier", "a.gif")
    assert message in attnviz("clip", *arguments.split(), status=2).stderr
    assert (list(tmp_path.iterdir()), earlier.read_text()) == ([earlier], "GIF89a, earlier")


@pytest.mark.slow
def test_the_gif_of_a_busy_beat_is_small_and_not_banded(attnviz, tmp_path):
    """Its WebP is lossless. A band would be a flat fill in the wrong colour, in any frame."""
    for name in ("a.gif", "a.webp"):
        attnviz("clip", "--scene=mixing", "--beat=matrix", "-q", "low", "-o", name)
    assert (tmp_path / "a.gif").stat().st_size < 3e6
    (gifs, seconds), (webps, exactly) = (played(tmp_path / name) for name in ("a.gif", "a.webp"))
    assert seconds == pytest.approx(exactly, abs=0.01)  # a GIF counts in hundredths of a second
    for gif, true in zip(steady(gifs, exactly), steady(webps, exactly), strict=True):
        spread = ndimage.morphological_gradient(true, size=(5, 5, 1)).max(axis=2)
        assert np.abs(gif - true)[spread == 0].max() <= 8
        assert psnr(gif, true) > 40


def steady(frames, seconds):
    """Five pictures a second, though a file may keep equal frames as one."""
    ends = np.cumsum([frame.info["duration"] for frame in frames])
    for moment in range(33, round(seconds * 1000) - 100, 200):
        yield np.asarray(frames[np.searchsorted(ends, moment)], int)
