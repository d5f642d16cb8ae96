"""What a blog's admin does: cards with long ids, counts fetched by POST, a list of tags that stays open."""

from support.scrap_site import field, form, hidden
from support.teaching import SHARED_BROWSER, follow, save, see, type_into

pytestmark = SHARED_BROWSER

POSTS = {"6b369cc6fd26": "Leek soup", "0fa1b2e77c9d": "Rye bread", "c4d5a90be131": "Plum jam"}


async def test_a_card_is_named_by_its_title_and_counts_for_a_list_save_nothing(site, task):
    site.route("/api/posts", lambda _: [{"id": key, "title": title} for key, title in POSTS.items()])
    site.route("/api/counts", lambda _: {"total": 3})
    site.page(
        "/",
        """<nav><a href="#/posts" onclick="setTimeout(list)">Posts</a></nav><ul id="posts"></ul><script>
        async function list() {
          const posts = await (await fetch('/api/posts')).json();
          await post('/api/counts', {ids: posts.map((one) => one.id)});
          byId('posts').innerHTML = posts.map(({id, title}) => `<li>
            <a href="/post/${id}"><h3>${title}</h3> <p>By the editor</p></a>
            <a href="/stats/of/${id}">Visits</a></li>`).join('');
        }</script>""",
    )
    for key, title in POSTS.items():
        site.page(f"/post/{key}", f"<h1>{title}</h1>" + form(hidden("id", key) + field("Excerpt")))

    async def show(page):
        await follow(page, "Posts")
        await page.get_by_text("Leek soup").click()
        await type_into(page, "#excerpt", "Cheap")
        await save(page)

    lesson = await task.teach(show, "Set the excerpt of the post Leek soup to Cheap")
    assert [step.target.name for step in lesson.recipe.steps if step.commit] == ["Save"]
    await task.finishes(post="Plum jam", excerpt="Sweet")
    assert site.saved == [{"id": "c4d5a90be131", "excerpt": "Sweet"}]


async def test_a_list_of_tags_names_no_row_and_is_closed_by_a_click_beside_it(site, task):
    tags = """<div style="position: relative"><input type="search" id="find" oninput="offer(this.value)">
        <input type="hidden" id="tag" name="tag">
        <div id="box" hidden style="position: absolute; background: white; width: 400px; height: 120px">
        <ul role="listbox" id="offers"></ul></div></div><script>
        function offer(typed) {
          byId('box').hidden = false;
          byId('offers').innerHTML = ['Baking', 'Drinks'].filter((one) => one.startsWith(typed))
            .map((one) => `<li role="option" onclick="byId('tag').value = '${one}'">${one}</li>`).join('');
        }
        addEventListener('click', ({target}) => byId('box').hidden ||= !target.closest('#box'));
        </script>"""
    site.page("/", "<h1>New post</h1>" + form(tags + "<br><br>" + field("Note")))

    async def show(page):
        await type_into(page, "#find", "Baking")
        await page.get_by_role("option").click()
        await page.click("h1")
        await type_into(page, "#note", "First")
        await save(page)

    lesson = await task.teach(show, "Write a post with the tag Baking and the note First")
    assert all(step.target.row is None for step in lesson.recipe.steps[1:])
    await task.finishes(tag="Drinks", note="Second")
    assert site.saved == [{"tag": "Drinks", "note": "Second"}]


async def test_cards_that_are_controls_as_a_whole_are_selected_by_their_titles(site, task):
    cards = "".join(
        f"""<div role="menuitem" class="post" data-id="{key}" onclick="this.ariaSelected = true">
        <h3>{title}</h3><p>By the editor</p><p>{len(title)} May</p></div>"""
        for key, title in POSTS.items()
    )
    chosen = "[...document.querySelectorAll('[aria-selected]')].map((one) => one.dataset.id)"
    site.page("/", f'<div>{cards}</div><button onclick="save({{ids: {chosen}}})">Feature</button>')

    async def show(page):
        for title in ("Leek soup", "Rye bread"):
            await page.get_by_text(title).click(modifiers=["ControlOrMeta"])
        await save(page, "Feature")

    await task.teach(show, "Feature the posts Leek soup and Rye bread")
    await task.finishes(posts=["Rye bread", "Plum jam"])
    assert site.saved == [{"ids": ["0fa1b2e77c9d", "c4d5a90be131"]}]


async def test_a_button_that_spells_out_the_day_is_the_same_button_on_another_day(site, task):
    written = "toLocaleString('en', {month: 'long', day: 'numeric'})"
    spell = f"'Publish on ' + new Date(this.value + 'T12:00').{written}"
    day = field("Day", f'''oninput="byId('go').textContent = {spell}"''')
    site.page("/", form(day, '<button id="go">Publish now</button>'))

    async def show(page):
        await type_into(page, "#day", "2036-09-22")
        await save(page, "Publish on September 22")

    lesson = await task.teach(show, "Schedule it for 2036-09-22")
    assert lesson.recipe.steps[-1].target.name == "Publish on {*}"
    await task.finishes(day="2036-10-06")
    assert site.saved == [{"day": "2036-10-06"}]


async def test_a_card_whose_head_and_body_are_alike_is_named_by_its_head(site, task):
    cards = "".join(
        f"""<section><div class="part"><div><div><div><div>
        <button onclick="save({{id: '{key}'}})">Delete</button></div></div></div></div>
        <p>{title} ({at} slots)</p></div><div class="part"><p>{at}</p></div></section>"""
        for at, (key, title) in enumerate(POSTS.items())
    )
    site.page("/", cards)

    async def show(page):
        await page.get_by_role("button").first.click()
        await see(page)

    await task.teach(show, "Delete the pool Leek soup")
    await task.finishes(pool="Plum jam")
    assert site.saved == [{"id": "c4d5a90be131"}]
