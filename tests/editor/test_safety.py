"""Who is answered, what is served, and what the page can make the lesson name."""

import json
from urllib.parse import urlsplit

import psutil
import pytest

from attnviz.editor.request_checks import MAX_REQUEST_BYTES
from tests.lessons import OWN, own_scene

LESSON = 'scenes = ["vectors"]\nseed = 1\n'
EDIT = json.dumps({"changes": [{"key": ["seed"], "value": 2}], "epoch": 9}).encode()


@pytest.fixture
def file(write, tmp_path):
    (tmp_path / "home").mkdir()
    return write(LESSON, "home/lesson.toml")


@pytest.fixture
def editor(start, file):
    return start(file)


def test_it_listens_on_the_loopback_address_alone(editor):
    port = urlsplit(editor.address).port
    listeners = (it.laddr for it in psutil.Process().net_connections() if it.status == "LISTEN")
    assert [listener.ip for listener in listeners if listener.port == port] == ["127.0.0.1"]


def test_every_request_needs_this_runs_token(editor, start, file):
    token, other = (urlsplit(it.address).path for it in (editor, start(file)))
    assert len(token) > 32
    for wrong in ("/", other, token[:-2] + "/", "/%C3%A9/"):
        answers = [editor.request(wrong + path) for path in ("", "state", "page.js")]
        answers.append(editor.request(wrong + "edit", EDIT))
        assert {status for status, _ in answers} == {403}
        assert not any(token.strip("/").encode() in body for _, body in answers)
    assert (file.read_text(), editor.request("")[0]) == (LESSON, 200)


def test_only_its_own_host_and_origin_are_answered(editor, file):
    port = urlsplit(editor.address).port
    for host in (f"other.invalid:{port}", f"localhost.other.invalid:{port}", "127.0.0.1"):
        assert editor.request("state", Host=host, Origin=f"http://{host}")[0] == 403
    for origin in ("http://other.invalid", f"http://127.0.0.1:{port + 1}", "null"):
        assert editor.request("state", Origin=origin)[0] == 403
        assert editor.request("edit", EDIT, Origin=origin)[0] == 403
    assert editor.request("edit", EDIT, Origin=None)[0] == 403
    assert file.read_text() == LESSON
    host = f"localhost:{port}"
    assert editor.request("edit", EDIT, Host=host, Origin=f"http://{host}")[0] == 200


def test_a_request_may_not_be_huge(editor, file):
    assert editor.request("edit", EDIT.ljust(MAX_REQUEST_BYTES + 1))[0] == 413
    assert file.read_text() == LESSON
    assert editor.request("edit", EDIT.ljust(MAX_REQUEST_BYTES - 1))[0] == 200


def test_nonsense_is_refused_with_a_message(editor, file):
    keys = [[], [0], ["seed", 0], ["walkthrough", "heads", 99], ["script", "vectors", 0, "x"]]
    changes = [{"key": key, "value": 1} for key in keys]
    changes += [{"key": ["title"], "value": it} for it in ([None], {"a": None}, "\ud800")]
    changes += [{"key": ["walkthrough", "embeddings"], "cell": it} for it in ([], ["x", 0])]
    changes += [{"key": ["seed"]} | it for it in ({"cell": [0, 0]}, {"resize": [1, 0]})]
    changes += [{"key": ["seed"], "typed": "[" * 5000}, {"key": ["logo"], "value": "a\0.png"}]
    bodies = [json.dumps({"changes": [it], "epoch": 9}).encode() for it in changes]
    for body in [b"", b"[]", b"\xff", b"[" * 5000, *bodies]:
        status, answer = editor.request("edit", body)
        assert status in (400, 422), body
        assert json.loads(answer)["error"]
    assert file.read_text() == LESSON


def test_no_other_file_is_served(editor, write, tmp_path):
    (tmp_path / "renders").mkdir()
    private = write("private", "private.txt")
    write("private", "renders/notes.txt")
    names = ["../private.txt", "..%2Fprivate.txt", str(private), str(private).replace("/", "%2F")]
    for name in [*names, "notes.txt", "lesson.toml", "..%2Froutes.py"]:
        for route in ("", "output/", "clip/", "picture/"):
            assert editor.request(urlsplit(editor.address).path + route + name)[0] == 404


def test_the_page_cannot_name_new_python(editor, file, write):
    script = write(own_scene(""), "home/mine.py")
    write(OWN, "home/other.toml")
    for key, value in [
        ("scenes", ["mine.py:Mine"]),
        ("scenes", ["vectors", f" {script}:Mine "]),
        ("base", "other.toml"),  # whose scene is not played yet, but would be once `scenes` goes
    ]:
        assert (
            "mine.py is Python, which the lesson does not name" in editor.set(key, value)["error"]
        )
    assert file.read_text() == LESSON


def test_python_that_the_file_names_can_be_moved_dropped_and_put_back(start, write):
    write(own_scene(""), "mine.py")
    editor = start(OWN)
    for key, value in [("scenes", ["vectors", "mine.py:Mine"]), ("drop", ["mine"]), ("drop", [])]:
        assert "error" not in editor.set(key, value)


def test_the_page_can_name_data_only_in_the_lessons_folder(editor, file, write, tmp_path):
    for name in ("outside.csv", "home/.hidden.csv", "home/inside.csv"):
        write("1,2\n3,4\n5,6\n7,8\n", name)
    (tmp_path / "home/link.csv").symlink_to(tmp_path / "outside.csv")
    write("seed = 4", "outside.toml")

    def name(table):
        return editor.set("walkthrough.heads", [{"w_q": table}]).get("error", "")

    for table in ("../outside.csv", str(tmp_path / "outside.csv"), "link.csv", ".hidden.csv"):
        assert "not among the lesson's own files" in name(table)
    for key, value in [("base", "../outside.toml"), ("theme.font_folder", "..")]:
        assert "not among the lesson's own files" in editor.set(key, value)["error"]
    assert file.read_text() == LESSON
    assert name("inside.csv") == ""


def test_an_export_takes_only_what_is_offered(editor):
    for command, options in [
        ("init", {}),
        ("slides", {"settings": ['scenes=["mine.py:Mine"]']}),
        ("slides", {"output": "elsewhere"}),
        ("slides", {"formats": ["--set=seed=2"]}),
        ("slides", {"formats": 3}),
        ("slides", {"watch": True}),
    ]:
        answer = editor.post("export", command=command, options=options, scope="lesson")
        assert (bool(answer["error"]), answer["state"]["export"]) == (True, {"state": "idle"})
