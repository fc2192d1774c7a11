"""`attnviz init`, which writes a lesson to start from."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from attnviz.builtin import CONFIG
from attnviz.cli.options import notify, reporting
from attnviz.errors import InputError, reachable
from attnviz.hints import quoted
from attnviz.store.files import write_whole

if TYPE_CHECKING:
    from attnviz.lesson.measured.capture import Capture
    from attnviz.lesson.own_example import OwnExample


@click.command()
@click.argument("file", type=Path)
@click.option("--sentence", metavar="TEXT", help="Make the whole lecture about this sentence.")
@click.option("--follow", metavar="WORD", help="The word whose meaning is in question.")
@click.option("--means", "meant", metavar="WORD", help="The word that it stands for.")
@click.option("--not", "rival", metavar="WORD", help="Another word that it might have stood for.")
@click.option("--axes", metavar="A,B", help='What those two words are, as in "alive,a place".')
@click.option("--model", metavar="MODEL", help="Also capture the best head of this trained model.")
@reporting
def init(
    file: Path,
    *,
    sentence: str | None,
    follow: str | None,
    meant: str | None,
    rival: str | None,
    axes: str | None,
    model: str | None,
) -> None:
    """Write a commented lesson to edit.

    With --sentence, --follow, --means and --not, its whole lecture is about your own example.
    """
    _check_is_new(file)
    needed = {"--sentence": sentence, "--follow": follow, "--means": meant, "--not": rival}
    if all(option is None for option in (*needed.values(), axes, model)):
        _write_new(file, (CONFIG / "template.toml").read_text(encoding="utf-8"))
    elif sentence and follow and meant and rival:
        from attnviz.lesson.own_example import OwnExample

        _write_example(file, OwnExample.of(sentence, follow, meant, rival, axes), model)
        if axes is None:
            notify('To name what the two words are, give --axes, as in --axes "alive,a place".')
    else:
        missing = ", ".join(option for option, value in needed.items() if not value)
        raise InputError(f"--sentence, --follow, --means and --not go together. Add {missing}.")
    click.echo(f"Wrote {file}. Edit it, then run: attnviz slides {quoted(file)}")


def _write_example(file: Path, example: "OwnExample", model: str | None) -> None:
    text = example.lesson(file.name)
    if model is not None:
        capture_file = file.with_name(f"{file.stem}-head.json")
        _check_is_new(capture_file)
        capture = _captured(model, example)
        _write_new(capture_file, capture.to_json())
        click.echo(f"Wrote {capture_file}.")
        text = example.lesson(file.name, capture, capture_file.name)
    _write_new(file, text)


def _captured(model: str, example: "OwnExample") -> "Capture":
    """Capture the model's best head, and say how good that is."""
    from attnviz.cli.models import read_sentence
    from attnviz.lesson.measured.verdicts import verdict
    from attnviz.models.best_head import capture_best_head
    from attnviz.models.huggingface import Model

    capture = capture_best_head(read_sentence(Model(model), " ".join(example.tokens)), example)
    found, meant = verdict(capture), example.tokens[example.meant]
    click.echo(
        f"The best head of {capture.model} is layer {capture.layer}, head {capture.head}, which "
        f"gives “{meant}” a weight of {found.weights[found.target]:.3f}. The slides count from 1, "
        f"and call it layer {capture.layer + 1}, head {capture.head + 1}."
    )
    notify(
        "One sentence cannot show that a head understands it. To test that, use `heads --versus`."
        if found.found
        else f"warning: no head favours “{meant}” over every other word. The lecture will say so."
    )
    return capture


def _check_is_new(file: Path) -> None:
    if reachable(file).exists() or file.is_symlink():
        raise InputError(f"{file} exists already, and is left as it is. Choose another name.")


def _write_new(file: Path, text: str) -> None:
    _check_is_new(file)  # again, since a model may have taken minutes
    file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(file, text.encode())
