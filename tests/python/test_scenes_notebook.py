"""The replay, as a notebook gets it."""

import sys
from html.parser import HTMLParser

import pytest
from scene_examples import ROOT, G, beam, command, empty, gas, oscillator

import turnbuckle

sys.path.append(str(ROOT / "tests/apps"))
from browser import CHROMIUM, Browser  # noqa: E402

MARKUP = "\"'></iframe></script><b>&amp;é"


def tags_of(text):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(text)
    return tags


def throw():
    scene = empty()
    ball = [{"type": "sphere", "radius": 0.2}]
    scene.add_body(MARKUP, mass=1, position=[0, 0, 0], velocity=[2, 0, 5], shapes=ball)
    scene.add_probe(MARKUP, body=MARKUP)
    return scene


def test_it_is_the_commands_page_in_one_sandboxed_frame(tmp_path):
    results = throw().run(out=tmp_path)
    command("view", tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    oscillator().run(out=tmp_path)  # Results do not depend on their folder.
    [(tag, attributes)] = tags_of(results._repr_html_())
    assert tag == "iframe" and attributes["sandbox"] == "allow-scripts"
    assert attributes["srcdoc"] == page
    results.show().save(tmp_path / "saved.html")
    assert (tmp_path / "saved.html").read_text(encoding="utf-8") == page


@pytest.mark.parametrize("scene", [throw(), gas(), beam("fem")])
def test_a_scene_is_shown_at_time_0(scene):
    assert '"times":[0.0]' in scene.show().html


def test_its_size_is_limited():
    results = gas(500).run()
    assert len(results.show(max_size=1.5).html) <= 1.5e6 < len(results.show().html)
    with pytest.raises(turnbuckle.LimitError, match="^max_size: "):
        results.show(max_size=0.01)


def test_without_a_recording_it_is_text():
    results = oscillator().run(record=False)
    assert results._repr_html_() is None and "1001 rows" in repr(results)
    with pytest.raises(turnbuckle.Error, match="record=True"):
        results.show()


# Runs in the frame, and tells the notebook what the page has made of its data.
WITNESS = """<script>
replay.player.setPlaying(false);
replay.player.seek(0.5);
requestAnimationFrame(() => {
  let isApart = false;
  try { parent.document; } catch { isApart = true; }
  parent.postMessage({
    isApart,
    triangles: replay.view.stage.renderer.info.render.triangles,
    point: replay.recording.place(0, [0, 0, 0]).toArray(),
    text: document.body.innerText,
  }, "*");
});
</script>"""
NOTEBOOK = """<!doctype html><meta charset="utf-8">
<script>const heard = new Promise((tell) => addEventListener("message", (e) => tell(e.data)));
</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_browser_plays_it_apart_from_the_notebook(tmp_path):
    replay = throw().run().show(height=400)
    replay.html += WITNESS
    (tmp_path / "notebook.html").write_text(NOTEBOOK + replay._repr_html_(), encoding="utf-8")
    browser = Browser()
    try:
        browser.open(tmp_path / "notebook.html", size=(800, 450))
        heard = browser.evaluate("heard")
        assert browser.evaluate("document.querySelectorAll('body *').length") == 1
        assert browser.problems == []
    finally:
        browser.close()
    assert heard["isApart"] and heard["triangles"] > 0 and MARKUP in heard["text"]
    assert heard["point"] == pytest.approx([1, 0, 2.5 - G / 8], abs=1e-4)
