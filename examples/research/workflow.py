# ruff: noqa: F821
async def main(trigger):
    return await data_agent(
        "Answer the question from the handbook. First search it. Then read each article that may help. "
        "The sources are the titles of the articles that you read and used.",
        trigger["question"],
        {"summary": "string", "sources": ["string"]},
    )
