# ruff: noqa: F821
async def main(trigger):
    return await data_agent(
        "Copy the order number, the product and the quantity from this mail.",
        {"subject": trigger["subject"], "text": trigger["text"]},
        {"order_number": "string", "product": "string", "quantity": "integer"},
    )
