"""Questions that were not taught are a person's to answer. The answer is kept, as a repair is."""

from ...browser.world import Element
from ...recipes.values import fold
from ..errors import Stop
from ..run import Run, Turn
from ..search.reachability import shielded_click
from ..state.repairs import RepairAction
from ..verdict.messages import asks_more, without_values

ANSWER = " answer"  # the aspect of a step under which its answer is kept
YES = "OK"


async def answer_dialog(run: Run, question: str) -> bool:
    """For the browser's own dialog."""
    turn = run.turns[-1]
    if (run.spec.dry_run and not run.spec.is_check) or run.guard.is_aside or turn.report.block == "login":
        return False
    return await _choose(turn, question, [YES]) is not None


async def answer_page(turn: Turn) -> bool:
    """For a dialog in the page that stands where the commit's request should have. False if there is none."""
    for world, asked in await turn.tab.call_everywhere("newQuestion"):
        if asked:
            buttons = {button["name"]: button["number"] for button in asked["buttons"]}
            if (chosen := await _choose(turn, asked["text"], list(buttons))) is None:
                raise _unanswered(asked["text"])
            turn.commit.messages_before |= {one["text"] for one in await world.call("markSeen")}
            turn.begin_action()
            await shielded_click(turn, Element(world, buttons[chosen]))
            return True
    return False


async def require_taught_question(turn: Turn) -> None:
    """The commit's control answers a dialog, which must not have come to ask something more."""
    taught, context = turn.evidence.question if turn.evidence else None, turn.act.context
    is_more = taught and context.question and asks_more(context.question, taught, turn.values)
    is_rehearsal = turn.run.spec.dry_run and not turn.run.spec.is_check
    if is_more and (is_rehearsal or await _choose(turn, context.question, [context.name]) is None):
        raise _unanswered(context.question)


def _unanswered(question: str) -> Stop:
    return Stop(
        f'the page asks "{question}", which the demonstration did not',
        "question",
        "; run it once at a terminal or in the console to answer that",
    )


async def _choose(turn: Turn, question: str, buttons: list[str]) -> str | None:
    run, person = turn.run, turn.run.services.person
    general = fold(without_values(question, run.spec.plain_values))
    if (kept := run.repairs.kept(turn, ANSWER)) and kept.question == general and kept.answer in buttons:
        return kept.answer
    if person is None:
        return None
    asked = run.redact(f'Step {turn.report.number}: the page asks "{question}"')
    if len(buttons) == 1:
        chosen = buttons[0] if await person.confirm(f'{asked} Answer "{buttons[0]}"?') else None
    else:
        said = await person.ask(f"{asked} Which button: {', '.join(buttons)}?", False)
        chosen = next((name for name in buttons if fold(name) == fold(said or "")), None)
    if chosen is not None:
        action = RepairAction(
            summary=f'answer "{question[:100]}" with "{chosen}"', question=general, answer=chosen
        )
        run.repairs.add(turn, "person", action, ANSWER)
    return chosen
