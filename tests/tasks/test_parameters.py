import io

import numpy as np
from PIL import Image

from devices.screen import Screen
from tasks.parameters import Parameters, literal


def screen(attributes):
    image = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (100, 100, 3), np.uint8)).save(image, "PNG")
    return Screen(image.getvalue(), f'<hierarchy><node {attributes} bounds="[10,10][90,50]"/></hierarchy>'.encode())


def test_flags_outrank_the_environment_which_outranks_defaults(monkeypatch):
    monkeypatch.setenv("AGENT_PARAM_A", "environment")
    monkeypatch.setenv("AGENT_PARAM_B", "environment")
    parameters = Parameters({"a": "flag"})
    for name in "abc":
        parameters.declare(name, "default", secret=False)
    assert parameters.expand("${a} ${b} ${c}") == "flag environment default"


def test_text_that_looks_like_a_reference_can_be_kept():
    assert Parameters().expand(literal("costs $5 ${x}")) == "costs $5 ${x}"


def test_scrubbing_twice_changes_nothing_more():
    parameters = Parameters(secrets={"password": "pass"})
    assert parameters.scrub(parameters.scrub("my PASS")) == "my ${password}"


def test_a_secret_leaves_the_tree_and_the_pixels_but_not_the_bounds():
    clean = Parameters(secrets={"pin": "10"}).scrub_screen(screen('text="Code 10"'))
    assert (clean.nodes[0].text, clean.nodes[0].bounds) == ("Code ${pin}", (10, 10, 90, 50))
    assert clean.pixels[20:40, 20:80].std() < 3


def test_a_password_field_keeps_only_its_hint():
    assert Parameters().scrub_screen(screen('text="•••x" password="true"')).nodes[0].text == "••••"
    hinted = screen('text="Your key" hint="Your key" password="true"')
    assert Parameters().scrub_screen(hinted) is hinted
