"""Where the states of a machine that was built in Python are saved."""

import unity_bridge as ub


def wolf():
    layer = ub.Layer("Wolf", default="Idle")
    idle, (dead, bite, chase, rest) = layer.node("Idle"), map(layer.add, ("Dead", "Bite", "Chase", "Rest"))
    for source, target in (idle, chase), (chase, bite), (bite, rest), (chase, rest), (layer.root.any, dead):
        source.to(target)
    return layer


def places(layer):
    return {node.title: (node.rect.x, node.rect.y) for node in layer.root.children}


def test_new_states_stand_in_the_order_in_which_they_are_reached(tmp_path):
    ub.save(wolf(), tmp_path / "Wolf.asset")
    saved = places(ub.load(tmp_path / "Wolf.asset"))
    x = {title: place[0] for title, place in saved.items()}
    assert x["Idle"] == x["Any"] < x["Chase"] == x["Dead"] < x["Bite"] == x["Rest"]
    assert len(set(saved.values())) == len(saved)


def test_a_state_that_was_placed_or_saved_stays(tmp_path):
    (layer := wolf()).node("Bite").rect.x = -500
    before = places(layer)
    ub.save(layer, path := tmp_path / "Wolf.asset")
    assert places(ub.load(path)) == before
    ub.save(wolf(), path)
    assert places(ub.load(path)) == before


def test_a_converted_script_leaves_out_the_places_that_saving_gives(tmp_path):
    ub.save(wolf(), tmp_path / "Wolf.asset")
    ub.save(ub.load(tmp_path / "Wolf.asset"), tmp_path / "wolf.py")
    script = (tmp_path / "wolf.py").read_text()
    assert "rect" not in script
    exec(script, names := {"__name__": "script", "__file__": "wolf.py"})
    ub.save(names["layer"], tmp_path / "Again.asset")
    assert (tmp_path / "Again.asset").read_bytes() == (tmp_path / "Wolf.asset").read_bytes()
