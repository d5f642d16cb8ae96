"""Results as sentences. No model words them, so they state nothing that did not happen."""

import re
from collections.abc import Sequence
from typing import Any, Literal

from ..recipes.results import RunResult
from ..recipes.template import Hole, pieces, placeholders

Language = Literal["en", "zh", "ja"]
_ROWS_NAMED = 5
_SENTENCES = {  # English, Chinese, Japanese
    "done": ("Done: {task}.", "已完成：{task}。", "完了しました：{task}。"),
    "unchecked": (
        "Ran, with nothing to check it by: {task}.",
        "已执行，但无法核实：{task}。",
        "実行しました（未確認）：{task}。",
    ),
    "rehearsed": (
        "Rehearsed, and saved nothing: {task}.",
        "已演练，未保存：{task}。",
        "保存せずに試しました：{task}。",
    ),
    "stopped": ("Stopped: {task}. {why}", "已停止：{task}。{why}", "中止しました：{task}。{why}"),
    "failed": ("Failed: {task}. {why}", "失败：{task}。{why}", "失敗しました：{task}。{why}"),
    "in_doubt": (
        "Not known if it was saved: {task}. {why}",
        "结果不明：{task}。{why}",
        "結果は不明です：{task}。{why}",
    ),
    "read": ("From {recipe}:", "根据{recipe}：", "{recipe}によると、"),
    "left": ("Later calls not run: {count}.", "其余{count}项未执行。", "残りの{count}件は実行していません。"),
    "value": ("The {name} is {value}.", "{name}是{value}。", "{name}は{value}です。"),
    "value of": (
        "The {name} of {subject} is {value}.",
        "{subject}的{name}是{value}。",
        "{subject}の{name}は{value}です。",
    ),
    "rows": ("Found {count} in {name}{some}.", "{name}共{count}条{some}。", "{name}は{count}件です{some}。"),
}


def language_of(text: str) -> Language:
    return (
        "ja" if re.search("[\u3040-\u30ff]", text) else "zh" if re.search("[\u3400-\u9fff]", text) else "en"
    )


def answer(examples: Sequence[str], results: Sequence[RunResult], language: Language) -> str:
    """`examples` has a sentence for each call of the plan, of which `results` are the first."""

    def say(kind: str, **parts: object) -> str:
        return _SENTENCES[kind][("en", "zh", "ja").index(language)].format(**parts)

    said = []
    for example, result in zip(examples, results, strict=False):
        values = {name: _plain(value) for name, value in result.params.items()}
        task = "".join(
            values.get(part.name, "…") if isinstance(part, Hole) else part for part in pieces(example)
        )
        if result.status != "done" or result.dry_run or result.wrote or not result.outputs:
            kind = "rehearsed" if result.dry_run else "done" if result.checked else "unchecked"
            said.append(
                say(
                    kind if result.status == "done" else result.status,
                    task=task.rstrip(".。"),
                    why=result.message,
                )
            )
        else:  # nothing else says which question this answers
            said.append(say("read", recipe=result.recipe))
        subject = next((values[name] for name in placeholders(example) if name in values), None)
        for output, value in result.outputs.items() if result.status == "done" else ():
            name = output.replace("_", " ")
            if isinstance(value, list):
                firsts = _names_of(value)[:_ROWS_NAMED]
                some = f": {', '.join(firsts + ['…'] * (len(value) > _ROWS_NAMED))}" if value else ""
                said.append(say("rows", name=name, count=len(value), some=some))
            else:
                said.append(
                    say("value of" if subject else "value", name=name, subject=subject, value=_plain(value))
                )
    if len(results) < len(examples):
        said.append(say("left", count=len(examples) - len(results)))
    return (" " if language == "en" else "").join(said)


def _names_of(rows: list[Any]) -> list[str]:
    """The column that tells them apart best, and of those the first that is made of words."""
    tables = [row if isinstance(row, dict) else {"": row} for row in rows]
    columns = [[_plain(row.get(name)) for row in tables] for name in (tables[0] if tables else ())]
    return max(
        columns,
        key=lambda cells: len({one for one in cells if re.search(r"[^\W\d]{2}", one)} - {"empty"}),
        default=[],
    )


def _plain(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (
        ", ".join(map(str, value))
        if isinstance(value, list)
        else "empty"
        if value in (None, "")
        else str(value)
    )
