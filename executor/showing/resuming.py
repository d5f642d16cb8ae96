"""Going back to where an earlier run stopped, without repeating what it saved."""

from ...browser.provenance.sources import Act, Context
from ...browser.redaction import without_tokens
from ...recipes.editing.repeats import names_in
from ...recipes.errors import InputError
from ...recipes.evidence import step_keys
from ...recipes.recipe import Recipe
from ...recipes.results import RunResult
from ...recipes.steps import ForEach, Step, walk
from ...recipes.template import placeholders
from ..run import Run
from ..state.teacher import Resume


def note_way_back(run: Run) -> None:
    """For a run that has stopped. An address that a commit was sent to could send it again."""
    saved = [at for at, turn in enumerate(run.turns) if turn.commit.confirmed]
    if not saved or not run.window.tabs:
        return
    commit, later = run.turns[saved[-1]], run.turns[saved[-1] + 1 :]
    address = next((turn.acted_on for turn in later if turn.acted_on), run.window.tabs[0].page.url)
    is_commits = any(one.request.url == address for one in commit.commit.released)
    if address.startswith("http") and not is_commits and all(turn.step.tab == 1 for turn in later):
        commit.report.led_to = run.redact(without_tokens(address))


def resume_after(stopped: RunResult, recipe: Recipe) -> Resume | None:
    """None if it can start from the top. Raises InputError if there is no safe way back."""
    last = next((step for step in reversed(stopped.steps) if step.saved), None)
    if not last and not stopped.wrote:
        return None
    steps, keys = list(walk(recipe.steps)), step_keys(recipe)
    commit = next((step for step in steps if last and keys[id(step)] == last.key), None)
    if not (last and commit):
        raise _no_way_back(stopped, "the recipe has changed since" if last else "it is not known what")
    loops = [one for one in steps if isinstance(one, ForEach) and any(step is commit for step in walk([one]))]
    at = next(at for at, step in enumerate(steps) if step is commit)
    read = {f"outputs.{name}" for step in steps[: at + 1] for name in step.outputs()}
    if any(str(loop.for_each) not in recipe.params for loop in loops) or read & set(
        names_in(steps[at + 1 :])
    ):
        raise _no_way_back(stopped, "its next steps need what it had read before that")
    taken = [step for step in stopped.steps if step.block == "steps"]
    following = taken[next(at for at, step in enumerate(taken) if step is last) + 1 :]
    opens = any(keys[id(step)] == one.key and step.kind == "open" for one in following[:1] for step in steps)
    if recipe.steps[0].kind != "open" or not (last.led_to or opens):
        raise _no_way_back(stopped, "the page that this led to has no address of its own")
    return Resume(last.key, last.iteration, last.led_to, frozenset(step.key for step in taken))


def _no_way_back(stopped: RunResult, why: str) -> InputError:
    return InputError(
        f"Run {stopped.id} had saved something, and {why}, so it cannot be taken up where it stopped. "
        f"Finish it by hand, and show {stopped.recipe} the whole task as another example."
    )


def passes_over(run: Run, step: Step) -> bool:
    """Whether the earlier run took the step. The first opens the page at which that one left off."""
    resume, position = run.spec.resume, run.position
    if resume and step is run.spec.recipe.steps[0]:
        position.is_behind = True
        return False
    if not (resume and position.is_behind):
        return False
    if any(run.keys[id(one)] == resume.key for one in walk(step.children())):
        return False
    if run.keys[id(step)] == resume.key and list(position.iteration) == list(resume.iteration):
        position.is_behind = False
    if run.keys[id(step)] in resume.taken and not step.children():
        _note_taken(run, step)
    return True


def _note_taken(run: Run, step: Step) -> None:
    """Its record is still the one that later pages must name."""
    turn, target = run.new_turn(step, run.new_report(step, "steps")), step.target
    turn.report.outcome, turn.report.note = "skipped", "the earlier run did that"
    turn.tab = run.window.tabs[0]
    name = (target.name if target.is_record else target.row) if target else None
    is_known = name is not None and set(placeholders(name)) <= run.values.keys()
    record = turn.render(name) if name and is_known and target and target.role != "option" else None
    turn.act = Act(turn.act.step, step.kind, Context(), run.spec.site, record=record, is_commit=step.commit)
    run.position.picked_record |= bool(record)
    run.turns.append(turn)
