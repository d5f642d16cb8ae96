"""What is made of a speech model's transcripts, each with its likelihood."""

from functools import partial

import pytest
from showonce.models.speech.transcription import Transcript
from showonce.recipes.results import RunResult
from showonce.synthesizer.index.catalogue import Catalogue
from showonce.synthesizer.profile import Profile
from showonce.synthesizer.speech.hints import known_values
from showonce.synthesizer.speech.voting import SPOKEN_WRITE, plan_spoken
from support.sample_recipes import SHOP, plan

CATALOGUE = Catalogue(map(Profile, SHOP))
RUNS = [
    RunResult.model_construct(params={"product": "Garden Hose"}, outputs={"rows": [{"User": "li.wei"}]}),
]


@pytest.fixture
def hear(no_model):
    planner = partial(plan, recipes=CATALOGUE, model=no_model)
    return lambda heard: plan_spoken(
        [Transcript(*one) for one in heard.items()],
        CATALOGUE,
        known_values(CATALOGUE, RUNS),
        planner,
        planner,
    )


@pytest.mark.parametrize(
    ("heard", "call", "doubt"),
    [
        ({"Close ticket 15.": 0.6, "close ticket 15": 0.3, "Close ticket 50.": 0.01}, "ticket=15", ""),
        ({"Close ticket 15.": 0.5, "Close ticket 50.": 0.4}, "ticket=15", '"Close ticket 50."'),
        ({"Close ticket 1.5": 0.5, "Close ticket 15": 0.4}, "ticket=1.5", '"Close ticket 15"'),
        ({"Clothes ticket 15.": 0.6, "Close ticket 15.": 0.3}, "ticket=15", '"Clothes ticket 15."'),
        ({"Close ticket 15.": 0.6, "Don't close ticket 15.": 0.2}, "ticket=15", "Don't"),
        (
            {"Delete the product Blue Kettle": 0.6, "Don't delete the product Blue Kettle": 0.1},
            'product="Blue Kettle"',
            "Don't",
        ),
        ({"Delete the user Li Wei.": 0.9}, 'user="li.wei"', ""),
        ({"Add a product called salad bowl for 5.": 0.9}, 'name="Salad Bowl" price=5', ""),
        ({"Delete the product Garden Host.": 0.9}, 'product="Garden Host"', ""),
        (
            {"Delete the product Garden Host.": 0.5, "Delete the product Garden Toast.": 0.3},
            'product="Garden Hose"',
            '"Garden Host" was taken for "Garden Hose"',
        ),
        (
            {"Add a product called Teapots for 5.": 0.5, "Add a product called Depots for 5.": 0.3},
            'name="Teapots" price=5',
            "Depots",
        ),
    ],
)
async def test_a_narrow_vote_is_planned_with_its_doubt(hear, heard, call, doubt):
    result = await hear(heard)
    assert (result.status, result.message.partition(" ")[2]) == ("planned", call)
    assert doubt in result.unsure if doubt else result.unsure == SPOKEN_WRITE


async def test_a_reading_needs_a_person_only_if_it_was_not_heard_clearly(hear):
    clear = await hear({"Look up the price of Mug": 1})
    unclear = await hear({"Look up the price of Mug": 0.5, "Look up the price of Rug": 0.4})
    assert (clear.status, clear.needs_confirming, unclear.needs_confirming) == ("planned", False, True)


async def test_a_refusal_is_not_outvoted_by_a_less_likely_hearing(hear):
    result = await hear({"Don't delete the product Blue Kettle": 0.5, "Delete the product Blue Kettle": 0.4})
    assert (result.status, result.calls) == ("no_match", [])
