import pytest

from tasks.memory.maps import AppMap, Maps, ScreenSignature, Transition


def learn(maps, package):
    with maps.editing(package) as app_map:
        home, about = app_map.place(ScreenSignature(title="home")), app_map.place(ScreenSignature(title="about"))
        app_map.link(Transition(source=home, control="about", label="About", target=about))


def test_maps_are_kept_listed_and_forgotten(tmp_path):
    maps = Maps(tmp_path)
    assert (maps.summary(), maps.forget(None)) == ({}, 0)
    for package in ("org.one", "org.two", "org.two", "org.three"):
        learn(maps, package)
    assert Maps(tmp_path).summary() == dict.fromkeys(("org.one", "org.three", "org.two"), (2, 1))
    assert maps.forget("org.one") == 1
    assert list(maps.summary()) == ["org.three", "org.two"]
    assert (maps.forget(None), maps.summary()) == (2, {})


def test_a_scrolled_list_is_one_screen_and_another_list_is_another():
    app_map = AppMap()
    top = app_map.place(ScreenSignature(title="settings", rows=["a", "b"]))
    assert app_map.place(ScreenSignature(title="settings", rows=["c", "d"]), scrolled_from=top) == top
    assert app_map.place(ScreenSignature(title="settings", rows=["b", "c"])) == top
    assert app_map.place(ScreenSignature(title="settings", rows=["x", "y"])) != top
    assert app_map.place(ScreenSignature(title="about", rows=["a", "b"])) != top


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        ('{"format": 1, "scre', "not a map"),
        ("[]", "not a map"),
        ('{"format": 1, "transitions": [{"source": 0, "control": "", "label": "", "target": 3}]}', "not a map"),
        ('{"format": 2}', "newer"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(tmp_path, content, notice):
    path = tmp_path / "memory" / "maps" / "org.one.json"
    path.parent.mkdir(parents=True)
    path.write_text(content)
    notices = []
    maps = Maps(tmp_path, notices.append)
    assert maps.read("org.one") == AppMap()
    learn(maps, "org.one")
    assert (path.read_text(), maps.summary()) == (content, {})
    assert str(path) in notices[0]
    assert notice in notices[0]


def test_a_packages_name_cannot_leave_the_folder(tmp_path):
    learn(Maps(tmp_path), "../../elsewhere")
    assert [path.parent.name for path in tmp_path.rglob("*.json")] == ["maps"]
