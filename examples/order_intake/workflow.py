# ruff: noqa: F821
async def main(trigger):
    return await data_agent(
        "Copy the order from this mail. Give the product in the singular.",
        {"subject": trigger["subject"], "text": trigger["text"]},
        {"order": "string", "product": "string", "quantity": "integer"},
    )
