# ruff: noqa: F821
async def main(trigger):
    sorted_lines = {}
    for line in await read_sheet(trigger["sheet"]):
        name, profit = line["line"], line["sales"] - line["cost"]
        kind = await control_agent(
            "Who buys this: companies and organisations (to-business), or private people (to-customer)?",
            line["description"],
            ["to-business", "to-customer"],
        )
        sorted_lines[name] = kind
        if kind == "to-customer":
            await send_slack(f"The profit of {name} is {profit}.")
        else:
            report = await data_agent(
                "Write two short sentences for the manager, in words and with no figures: "
                "how this business line did, and one suggestion.",
                {"line": name, "description": line["description"], "sales": line["sales"], "profit": profit},
                {"analysis": "string"},
            )
            body = f"Sales: {line['sales']}. Profit: {profit}.\n\n{report['analysis']}"
            await send_mail(line["manager"], f"Analysis of {name}", body)
    return sorted_lines
