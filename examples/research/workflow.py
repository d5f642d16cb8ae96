# ruff: noqa: F821
async def main(trigger):
    found = await search_handbook(words=trigger["question"])
    articles = {}
    for row in found["handbook"][:3]:
        article = await read_article(title=row["Title"])
        articles[row["Title"]] = article["text"]
    if not articles:
        return {"summary": "The handbook has nothing on this.", "sources": []}
    return await data_agent(
        "Answer every part of the question from these texts. List the titles of those that you used.",
        {"articles": articles, "question": trigger["question"]},
        {"summary": "string", "sources": [{"enum": list(articles)}]},
    )
