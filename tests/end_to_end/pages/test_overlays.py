"""Overlays: a cookie banner on only one of the two days neither fails nor waits out a timeout."""

from support.scrap_site import field, form
from support.teaching import SHARED_BROWSER, fills_and_saves, press

pytestmark = SHARED_BROWSER

CITY = form(field("City"))
BANNER = """<div id="consent" style="position: fixed; inset: 0; background: #0008">
  <div style="position: absolute; bottom: 0; width: 100%; padding: 20px; background: white">
    We use cookies to improve this site. <a href="/privacy">Privacy policy</a>
    <button onclick="byId('consent').remove()">Accept all</button>
    <button onclick="byId('consent').remove()">Reject all</button></div></div>"""


async def assert_adds(site, task):
    result = await task.finishes(city="Oslo")
    assert site.saved == [{"city": "Oslo"}]
    # A step that had waited its target out would have gone on to look for a repair.
    assert all("overlay" in repair.after for repair in result.repairs)


async def past_the_banner(page):
    await press(page, "Accept all")
    await fills_and_saves("#city", "Lisbon")(page)


async def test_banner_only_when_teaching(site, task):
    site.page("/", CITY + BANNER)
    await task.teach(past_the_banner, "Add Lisbon", city="Lisbon")
    site.page("/", CITY)
    await assert_adds(site, task)


async def test_banner_only_when_replaying(site, task):
    site.page("/", CITY)
    await task.teach(fills_and_saves("#city", "Lisbon"), "Add Lisbon", city="Lisbon")
    site.page("/", CITY + BANNER)
    await assert_adds(site, task)


async def test_banner_that_arrives_in_the_middle_of_the_run(site, task):
    site.page("/", CITY)
    await task.teach(fills_and_saves("#city", "Lisbon"), "Add Lisbon", city="Lisbon")
    arrive = "addEventListener('input', () => document.body.append(byId('late').content), {once: true})"
    site.page("/", f'{CITY}<template id="late">{BANNER}</template><script>{arrive}</script>')
    await assert_adds(site, task)


async def test_notice_that_locks_the_form_when_a_field_gets_the_focus(site, task):
    site.page("/", CITY)
    await task.teach(fills_and_saves("#city", "Lisbon"), "Add Lisbon", city="Lisbon")
    notice = """<div id="notice" hidden style="position: absolute; inset: 0 0 50% 0; background: white">
      Take the tour? <button onclick="save({tour: true})">OK</button>
      <button onclick="byId('notice').remove(); byId('city').disabled = false">Cancel</button></div>
      <script>byId('city').addEventListener('focus', ({target}) => {
        target.disabled = true; byId('notice').hidden = false }, {once: true})</script>"""
    site.page("/", CITY + notice)
    await assert_adds(site, task)


async def test_only_a_menu_that_has_faded_out_is_typed_and_clicked_through(site, task):
    site.page("/", CITY)
    await task.teach(fills_and_saves("#city", "Lisbon"), "Add Lisbon", city="Lisbon")
    layer = """<p style="height: 200px"></p><div id="layer" style="position: fixed; inset: 0">{}</div><script>
      const tell = ({{type}}) => byId('layer') && fetch('/early/' + type)
      byId('city').addEventListener('input', tell, {{once: true}})
      document.querySelector('button').addEventListener('click', tell)
      setTimeout(() => byId('layer').remove(), 3000)</script>"""
    site.page("/", CITY + layer.format(""))
    await assert_adds(site, task)
    assert site.received("/early/input") == site.received("/early/click") == []
    site.forget()
    faded = '<ul role="listbox" style="opacity: 0"><li role="option">Plan</ul>'
    site.page("/", CITY + layer.format(faded))
    await assert_adds(site, task)
    assert len(site.received("/early/input")) == len(site.received("/early/click")) == 1


async def test_fade_is_cut_short_but_not_a_message_that_an_animation_times(site, task):
    page = """<style>@keyframes fade { from { opacity: 0 } }</style>
      <p id="hello" style="animation: fade 900ms">Hello</p>
      <p style="animation: fade 60s" onanimationend="fetch('/expired')">Tip of the day</p>
      <script>const [fade] = byId('hello').getAnimations(); fade.playbackRate = 0.01
        fade.finished.then(() => fetch('/faded'))</script>"""
    site.page("/", CITY)
    await task.teach(fills_and_saves("#city", "Lisbon"), "Add Lisbon", city="Lisbon")
    site.page("/", CITY + page)
    await assert_adds(site, task)
    assert (len(site.received("/faded")), site.received("/expired")) == (1, [])
