"""A question is answered, with sources, by searching the shop's handbook with taught recipes."""

from dataclasses import dataclass
from pathlib import Path

from playwright.async_api import Page
from showonce.app import Showonce
from showonce.app.demo.shop import Shop
from showonce.app.demo.site import serve

from ..setting import check, play, scratch_home

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Question:
    text: str
    facts: dict[str, str]  # for each article that the answer needs, a word that only it gives


QUESTION = Question(
    "Why did customers return the Blue Kettle, and what was done about it?",
    {"Kettle returns in spring": "split", "A new seal for the kettle": "silicone"},
)


async def search(page: Page) -> None:
    await page.get_by_role("searchbox").fill("lamp")
    await page.get_by_role("button", name="Search").click()
    await page.wait_for_url("**/handbook?q=lamp")
    await page.get_by_role("columnheader", name="Title").click(modifiers=["Alt"])


async def read(page: Page) -> None:
    await page.get_by_role("link", name="Opening hours").click()
    await page.get_by_role("definition").click(modifiers=["Alt"])


async def main(question: Question = QUESTION) -> bool:
    with scratch_home() as home, serve(shop := Shop(home / "shop.db")) as url:
        async with Showonce(model="none") as showonce:
            start, words, title = f"{url}/handbook", {"words": "lamp"}, {"title": "Opening hours"}
            await showonce.teach(
                "search-handbook", start, "Search the handbook for lamp", words, script=search
            )
            await showonce.teach("read-article", start, "Read the article Opening hours", title, script=read)
        shop.articles_read.clear()
        print(f'Taught search-handbook and read-article.\nQuestion: "{question.text}"', flush=True)
        async with Showonce() as showonce:
            showonce.workflows.add("research", (HERE / "workflow.py").read_text(encoding="utf-8"))
            result = await showonce.workflows.run("research", {"question": question.text})

    for call in result.calls:
        print(call.words, call.reason)
    took = f"{result.seconds:.0f} s, {result.model_calls} model calls"
    if not check(f"{result.status}: {result.message} ({took})", result.status == "done"):
        return False
    summary, sources = result.outputs["summary"], set(result.outputs["sources"])
    print(f"\n{summary}\nSources: {'; '.join(sorted(sources))}\n")
    checks = [check("the site served every source", sources <= set(shop.articles_read))]
    checks += [
        check(f'it cites "{title}", and says "{word}"', title in sources and word in summary.lower())
        for title, word in question.facts.items()
    ]
    return all(checks)


if __name__ == "__main__":
    play(main)
