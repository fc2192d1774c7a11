"""A deck of any length for any lesson, made of plain coloured pictures so that nothing is drawn."""

from PIL import Image

from attnviz.export.decks.slide import Slide
from attnviz.export.decks.web_deck import write_deck
from attnviz.film.beat import Beat


def write_authored_deck(lesson, folder, length=1):
    def place(name):
        (path := folder / "deck" / name).parent.mkdir(parents=True, exist_ok=True)
        return path

    slides = []
    for number in range(length):
        Image.new("RGB", (320, 180), (number, 90, 160)).save(picture := folder / f"{number}.png")
        beat = Beat("all", f"n{number}", "A caption.", "What is said.", 0, 0, 0, False, [], [], [])
        slides.append(Slide(beat, "A chapter", {"png": picture}))
    write_deck(lesson, slides, place)
    return folder / "deck"
