"""What code alone does with a draft: mending it, doubting it and drawing it."""

import ast
import json
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings, strategies
from showonce.app import InputError
from showonce.store.home import Home
from showonce.workflows.actions import built_in_actions
from showonce.workflows.builder import grounding, review
from showonce.workflows.builder.fixes.calls import Fitting
from showonce.workflows.builder.fixes.statements import mend
from showonce.workflows.builder.guided.examples import nearest, patterns
from showonce.workflows.builder.heading import with_heading, without_heading
from showonce.workflows.builder.prompt import EXAMPLES, STANDARD
from showonce.workflows.chart.diagram import as_svg, as_text
from showonce.workflows.grants import Grants

ACTIONS = [*STANDARD, "count"]
NAMED = {name: SimpleNamespace(name=name, description="") for name in ACTIONS}


def main(*lines):
    return "\n    ".join(["async def main(trigger):", *lines]) + "\n"


@pytest.mark.parametrize(
    ("slip", "mended"),
    [
        (f"Here:\n```python\n{main('return 1')}```", main("return 1")),
        ("    def main():\n    \treturn true", main("return True")),
        ("async def main(trigger):\\n    return 1", main("return 1")),
        ("async def main(trigger):\nx = 1\nreturn x", main("x = 1", "return x")),
        ("send_slack('é')  # née", main("await send_slack('é')  # née")),
        ("def flow(trigger):\n    return 'é', count()", main("return 'é', await count()")),
        (main("return await count()['n']"), main("return (await count())['n']")),
        (main("return count().get('n')"), main("return (await count()).get('n')")),
        (main("return f'{trigger['a']}'"), main("""return f'{trigger["a"]}'""")),
        (main("return '\n'.join(trigger)"), main("return '\\n'.join(trigger)")),
        (main("await send_slack('{trigger} is')"), main("await send_slack(f'{trigger} is')")),
        (main("return count({'a': 1}')"), main("return await count({'a': 1})")),
        (main("x = 'a\n\nb'", "return f'{x}\n'"), main("x = 'a\\n\\nb'", "return f'{x}\\n'")),
        (main("return {'a': trigger['a']'}"), main("return {'a': trigger['a']}")),
        (main("async for x in trigger:", "    pass"), main("for x in trigger:", "    pass")),
        (f"import asyncio\nfrom a import count\n{main('return 1')}asyncio.run(main(1))", main("return 1")),
        (f"trigger = 1\ndef count():\n    return count()\n{main('return trigger')}", main("return trigger")),
        (
            f"```\n{main('return f()')}```\n```\ndef f(): pass\n```",
            f"{main('return f()')}\n\ndef f(): pass\n",
        ),
        (main("return json.dumps(1)"), "import json\n\n\n" + main("return json.dumps(1)")),
        (f"def f():\n    count()\n{main('f()')}", f"async def f():\n    await count()\n{main('await f()')}"),
    ],
)
def test_a_slip_is_mended(slip, mended):
    assert mend(slip, ACTIONS) == mended
    assert mend(mended, ACTIONS) == mended


@pytest.mark.parametrize(
    "code",
    [
        "import asyncio\n" + main("return await asyncio.gather(*[count() for _ in trigger])"),
        main("await send_slack('{not_a_name}')"),
        main("return (1").strip(),
    ],
)
def test_what_has_another_reading_is_left(code):
    assert mend(code, ACTIONS) == code


FITTING = Fitting(
    {
        "count": {"product": True},
        "send_slack": {"text": True},
        "send_mail": {"to": True, "subject": True, "body": True, "attachments": False},
        "http_request": {"url": True, "method": False, "json": False},
    },
    only_keys={"count": "n"},
    keys=["Unit price", "A b", "AB"],
    records=[{"Name": "Kim", "Note": "It never came at all"}],
    varying={"may.csv": "trigger['sheet']"},
    files=["/data/out.csv"],
)


@pytest.mark.parametrize(
    ("slip", "mended"),
    [
        ("x['unit_price'], x.get('ab')", "x['Unit price'], x.get('ab')"),
        ("n = await count(x); n < 3, 'n' in n, n", "n = await count(x); n['n'] < 3, 'n' in n, n"),
        ("n = await count(x); f'{n}'", """n = await count(x); f'{n["n"]}'"""),
        ("n = await count(x); n = 1; n < 3", "n = await count(x); n = 1; n < 3"),
        ("f('may.csv', 'out.csv', 'see out.csv')", "f(trigger['sheet'], '/data/out.csv', 'see out.csv')"),
        ("count(name=x), count(a=x, b=y)", "count(product=x), count(a=x, b=y)"),
        ("send_slack('#sales', x), send_slack(x, y)", "send_slack(x), send_slack(x, y)"),
        ("send_mail(x, y, attachments='a.csv')", "send_mail(x, y, body='', attachments=['a.csv'])"),
        ("http_request(x, {'a': 1})", "http_request(x, method='POST', json={'a': 1})"),
        ("http_request('PUT', x, data=json.dumps(y))", "http_request(x, 'PUT', json=y)"),
        (
            "r = await http_request(x); r.json(), r['a'], r['status']",
            "r = await http_request(x); r['body'], r['body']['a'], r['status']",
        ),
        ("ok = await ask_approval(x); ok == 'Yes', ok == 'no'", "ok = await ask_approval(x); ok, not ok"),
        ("await control_agent(x, y, ['a b']) == 'A_b'", "await control_agent(x, y, ['a b']) == 'a b'"),
        (
            "data_agent(x, [r['Name'], y]), data_agent(x, r['Note'])",
            "data_agent(x, [r, y]), data_agent(x, r['Note'])",
        ),
    ],
)
def test_a_call_is_mended_only_where_one_thing_is_meant(slip, mended):
    assert FITTING.mend(main(slip)) == main(mended)


@pytest.mark.parametrize(
    ("find", "bad", "good"),
    [
        (lambda s: grounding.invented(s, "Mail joann@x.org."), "f('ann@x.org')", "f('Joann@x.org')"),
        (
            lambda s: grounding.invented(s, "See https://x.org/a."),
            "f('https://x.or')",
            "f('https://x.org/a?b=1')",
        ),
        (lambda s: grounding.invented(s, "Read old-a.csv"), "f('a.csv')", "f('old-a.csv')"),
        (lambda s: grounding.stray_numbers(s, "Take 15% off"), "x * 0.8", "x * 0.85"),
        (lambda s: grounding.stray_numbers(s, "over five or 1,500"), "x > 6", "5 < x > 1500"),
        (lambda s: grounding.left_out(s, 'Over 40, at 9am, like {"a": 3}'), "x > 1", "x > 40"),
        (lambda s: grounding.left_out(s, "Save 'my list.csv'"), "f('list.csv')", "f('my list.csv')"),
        (review.misused_results, "ok = await ask_approval('?')", "return await ask_approval('?')"),
        (
            review.misused_results,
            "await control_agent('?', 1, ['a']) == 'A'",
            "await control_agent('?', 1, ['a']) == 'a'",
        ),
        (lambda s: review.unknown_keys(s, ["Sum"], ""), "x.get('Total', 0)", "x['Sum'], {'a': 1}['a']"),
        (
            lambda s: review.unlike_values(s, {"Paid": ["yes", "no"]}),
            "if x['Paid']: pass",
            "x['Paid'] == 'no'",
        ),
        (lambda s: review.copied_samples(s, "", ["Mug"], ACTIONS), "count('Mug')", "count(x)"),
        (lambda s: review.copied_words(s, "", ["Two mugs please"]), "x = 'mugs'", "x = 'Order'"),
        (lambda s: review.copied_words(s, "If late", ["It is too late"]), "'too late' in x", "'late' in x"),
        (review.early_returns, "for x in y: return x", "for x in y: count(x)"),
        (lambda s: review.doubts(s, "Post it to Slack", NAMED), "count()", "send_slack(x)"),
        (lambda s: review.doubts(s, "Count it", NAMED), "ask_approval(x)", "count()"),
    ],
)
def test_a_mistake_is_found_and_its_correction_is_not(find, bad, good):
    assert list(find(main(bad)))
    assert not list(find(main(good)))


def test_the_prompt_agrees_with_the_actions_and_with_the_checks(tmp_path):
    for action in built_in_actions(Home(tmp_path), Grants()):
        [function] = ast.parse(f"def f{STANDARD[action.name].partition(')')[0]}): pass").body
        names = [spec.alias or name for name, spec in action.inputs.model_fields.items()]
        assert [one.arg for one in function.args.args] == [
            one for one in names if one != "redirect"
        ]  # the user's word
    for (task, _), (_, reply) in zip(EXAMPLES[::2], EXAMPLES[1::2], strict=True):
        code = json.loads(reply)["calls"][0]["code"] + "\n"
        assert mend(code, ACTIONS) == code
        assert not [*grounding.invented(code, task), *grounding.stray_numbers(code, task)]


def test_the_patterns_need_no_mending_and_a_task_gets_those_of_its_shape():
    for pattern in patterns():
        code = pattern.reply.partition("```python\n")[2].removesuffix("```")
        assert mend(code, ACTIONS).endswith(code)
        assert not [*grounding.invented(code, pattern.asked), *grounding.stray_numbers(code, pattern.asked)]
        assert not list(review.misused_results(code))
    facts = ["read_sheet('a.csv') gives rows like {'Town': 'Ely', 'Rain': 2}"]
    assert ".get(row[" in nearest("Give the rain per town", ["read_sheet(source)"], facts)[-1][1]
    assert all("so far" in asked for asked, _ in nearest("Make it 5", [], facts, is_change=True))


@settings(max_examples=50, derandomize=True, deadline=None)
@given(strategies.text(strategies.sampled_from("\"'\\\n\r\0\x1b\u2028<&>a é"), min_size=1))
def test_any_words_stay_text_in_the_heading_and_the_diagram(words):
    code = main(f"await send_slack({words!r})")
    source = with_heading(code, f"Do {words}", [words])
    assert without_heading(source)[1] == code
    tags = {element.tag.partition("}")[2] for element in ElementTree.fromstring(as_svg(source)).iter()}
    assert tags <= {"svg", "g", "title", "rect", "path", "text"}


def test_the_flow_chart_shows_calls_loops_and_branches_in_order():
    source = main(
        "for row in await read_sheet('a.csv'):",
        "    if await ask_approval(str(row)):",
        "        await send_slack(await count(row))",
        "    else:",
        "        break",
        "return [await count(x) for x in trigger]",
    )
    assert as_text(source).splitlines() == [
        "main(trigger)",
        "├─ read_sheet('a.csv')",
        "├─ for each row in read_sheet(…)",
        "│  ├─ ask_approval(str(row))",
        "│  └─ ask_approval(…)?",
        "│     ├─ yes",
        "│     │  ├─ count(row)",
        "│     │  └─ send_slack(await count(row))",
        "│     └─ no",
        "│        └─ leave the loop",
        "├─ for each x in trigger",
        "│  └─ count(x)",
        "└─ return [count(…) for x in trigger]",
    ]
    assert 'stroke="currentColor"' in as_svg(source)
    with pytest.raises(InputError, match="line 1"):
        as_text("def (")


def test_what_stands_after_an_or_is_drawn_on_one_arm_only():
    drawn = as_text(main("ok = trigger[1] or await ask_approval('Go')"))
    assert [line.strip(" │├└─") for line in drawn.splitlines()[1:4]] == [
        "trigger[1]?",
        "no",
        "ask_approval('Go')",
    ]
