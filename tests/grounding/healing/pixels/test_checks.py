import pytest
from PIL import Image

from devices.screen import Screen
from tests.grounding.outcomes.judging import failure


def outcome(healer, art, start, recorded, live, stage=None, live_start=None):
    """`recorded` may be a frame."""
    stage = stage or art.phone
    result = recorded if isinstance(recorded, Screen) else art.phone.shot(recorded, 1)
    earlier, before = (stage.shot(live_start or start, time, hand=art.sail) for time in (6, 7))
    after = stage.shot(live, 8, hand=art.sail if art.sail in live else None)
    return failure(healer, art.phone.shot(start, hand=art.sail), result, before, after, earlier)


def with_gold(art, amount):
    return (art.title, art.coins.but(text=f"Gold {amount}"), art.sail, art.shop)


def test_a_screen_is_the_same_through_motion_counters_and_shapes(healer, art):
    for stage in (art.phone, art.Stage(720, 960), art.Stage(540, 1200, bars=120)):
        assert healer.same_screen(art.phone.shot(art.town), stage.shot(with_gold(art, 415), 5))


@pytest.mark.parametrize("dim", [0, 0.5])
def test_a_pop_up_makes_another_screen(healer, art, dim):
    assert not healer.same_screen(art.phone.shot(art.town), art.phone.shot(art.town, dim=dim, over=art.offer))


def test_the_same_scenery_does_not_make_the_same_screen(healer, art):
    assert not healer.same_screen(art.phone.shot(art.town), art.phone.shot(art.camp))


def test_the_recorded_screen_must_be_reached(healer, art):
    assert outcome(healer, art, art.town, art.camp, art.camp, art.Stage(540, 1200)) is None
    assert "stayed" in outcome(healer, art, art.town, art.camp, art.town)
    assert "does not look like" in outcome(healer, art, art.town, art.camp, art.market("Rope", "Lantern")[0])


@pytest.mark.parametrize("gold", [90, 345])
def test_a_small_effect_is_required_whatever_the_counter_says(healer, art, gold):
    start, recorded = with_gold(art, gold), art.phone.shot(with_gold(art, 70), 1, hand=art.sail)
    assert outcome(healer, art, art.town, recorded, with_gold(art, gold - 20), live_start=start) is None
    assert outcome(healer, art, art.town, recorded, start, live_start=start)


def test_an_item_that_appears_is_required(healer, art):
    rewarded = (*art.town, art.Sprite("Map", 0, 0, width=60, fill="#b03a8c"))
    recorded = art.phone.shot(rewarded, 1, hand=art.sail)
    assert outcome(healer, art, art.town, recorded, rewarded) is None
    assert outcome(healer, art, art.town, recorded, art.town)


def test_background_motion_alone_requires_nothing(healer, art):
    assert outcome(healer, art, art.town, art.phone.shot(art.town, 1, hand=art.sail), art.town) is None


@pytest.mark.parametrize("moment", ["fading out", "black", "crossfade"])
def test_a_recording_caught_mid_transition_requires_leaving(healer, art, tmp_path, moment):
    frames = [Image.fromarray(art.phone.shot(sprites, 1).pixels) for sprites in (art.town, art.camp)]
    Image.blend(*frames, 0.5).save(tmp_path / "blend.png")
    blend = Screen.load(tmp_path / "blend.png")
    recorded = blend if moment == "crossfade" else art.phone.shot(art.town, 1, dim=1 if moment == "black" else 0.6)
    assert outcome(healer, art, art.town, recorded, art.camp) is None
    assert outcome(healer, art, art.town, recorded, art.town)


def test_a_picture_is_shown_at_any_scale_or_place(healer, art):
    was, box = art.phone.shot(art.town), art.phone.box(art.sail)
    assert healer.shows(was, box, art.Stage(720, 960).shot(art.town, 4))
    assert healer.shows(was, box, art.phone.shot([art.sail.but(x=50, y=-300)], 4))


@pytest.mark.parametrize("change", [{"text": "Set fire"}, {"fill": "#b03a8c"}, {"y": 900}])
def test_a_picture_never_heals(healer, art, change):
    assert not healer.shows(art.phone.shot(art.town), art.phone.box(art.sail), art.phone.shot([art.sail.but(**change)]))


def test_a_dimmed_picture_is_not_shown(healer, art):
    assert not healer.shows(art.phone.shot(art.town), art.phone.box(art.sail), art.phone.shot(art.town, dim=0.3))
