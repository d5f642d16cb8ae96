"""Matching by meaning, with the real models."""

from unittest.mock import patch

import numpy as np
import pytest
from showonce.app import Showonce
from showonce.models.embeddings import embedders
from showonce.models.embeddings.bert import distance_buckets
from showonce.models.embeddings.embedders import SOURCES, Embedder, Embedders
from showonce.recipes.errors import InputError
from showonce.recipes.recipe import Recipe
from showonce.recipes.template import placeholders
from showonce.store.home import Home
from showonce.store.wordings.learned import Learned
from showonce.synthesizer.fitted.settings import Tuning, read_tuning
from showonce.synthesizer.fitted.tagging import Tagger
from showonce.synthesizer.index.catalogue import Catalogue
from showonce.synthesizer.profile import Profile
from showonce.synthesizer.tuning import tune

READ, SAVE = {"read": {"textbox": "Answer", "as": "answer"}}, {"click": {"button": "Save"}, "commit": True}
EXAMPLES = {
    "balance": (READ, "what is my bank balance", "how much money do I have", "show my savings"),
    "forecast": (READ, "what is the weather", "will it rain", "do I need a coat"),
    "holiday": (SAVE, "request a vacation", "ask for time off", "I want some days off"),
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    with patch.dict(SOURCES, english="sentence-transformers/all-MiniLM-L12-v2"):  # a third of the download
        for embedder in Embedders(home).both:
            embedder.install(lambda *_: None)
    common = {"format": 1, "site": "http://example.com"}
    for name, (step, *examples) in EXAMPLES.items():
        home.library.save(
            Recipe.model_validate({**common, "name": name, "examples": examples, "steps": [step]})
        )
    room = {"type": "choice", "choices": ["Kitchen", "Garden"]}
    paint = {"name": "paint", "examples": ["Paint the {room}"], "params": {"room": room}, "steps": [SAVE]}
    home.library.save(Recipe.model_validate(common | paint))
    return home


@pytest.mark.slow
async def test_similarity_plans_a_reading_and_only_offers_a_commit(home):
    expected = {
        "is it going to be sunny": ("planned", ["forecast"]),
        "is it going to rain today": ("planned", ["forecast"]),
        "how rich am I": ("planned", ["balance"]),
        "我的银行余额还有多少钱": ("planned", ["balance"]),
        "雨は降りますか": ("planned", ["forecast"]),
        "Paint the 厨房": ("planned", ['paint room="Kitchen"']),
        "I'd love a vacation": ("needs_input", ["holiday"]),
        "cancel my vacation request": ("no_match", []),
        "who wrote Hamlet": ("no_match", []),
    }
    async with Showonce(home.path, "none") as showonce:
        plans = {text: await showonce.plan(text) for text in expected}
    assert {text: (plan.status, [*map(str, plan.calls)]) for text, plan in plans.items()} == expected


@pytest.mark.slow
async def test_a_request_between_two_readings_is_offered_and_does_not_run(home, tmp_path):
    (tmp_path / "models").symlink_to(home.models)
    spending = (READ, "how much money did I spend", "what are my expenses", "show my bank transactions")
    async with Showonce(tmp_path, "none") as showonce:
        for name, (step, *examples) in (EXAMPLES | {"spending": spending}).items():
            fields = {"format": 1, "site": "http://example.com", "examples": examples, "steps": [step]}
            showonce.home.library.save(Recipe.model_validate(fields | {"name": name}))
        plan = await showonce.plan("tell me about the money in my bank account lately")
        assert {option.calls[0].recipe for option in plan.options} == {"balance", "spending"}
        with pytest.raises(InputError, match="More than one recipe fits"):
            await showonce.run_plan(plan)
        chosen = await showonce.plan("spending", after=plan)
        assert (chosen.status, chosen.calls[0].recipe) == ("planned", "spending")
        both = await showonce.plan("will it rain, and then tell me about the money in my bank account lately")
        assert (both.status, len(both.options[0].calls)) == ("needs_input", 2)


@pytest.mark.slow
def test_learned_examples_show_which_value_is_which(home):
    asked = {
        "{dish} places in {city}": ("sushi", "paris"),
        "where can I eat {dish} near {city}": ("pizza", "london"),
        "in {city} who serves {dish}": ("berlin", "tacos"),
        "any good {dish} around {city}": ("ramen", "madrid"),
        "{city} restaurants with {dish}": ("rome", "burgers"),
        "find {dish} in {city}": ("curry", "tokyo"),
    }
    examples = [
        Learned(example=example, values=dict(zip(placeholders(example), values, strict=True)))
        for example, values in asked.items()
    ]
    tagger = Tagger(examples, Embedder(home, "english"))
    for request in ("who serves pasta in lisbon", "in lisbon where can I eat pasta"):
        assert tagger.values(request)[0] == {"dish": "pasta", "city": "lisbon"}


def test_distances_fall_into_mpnets_classes():
    buckets = distance_buckets(128)
    assert buckets[0, [0, 1, 7, 8, 11, 12, 16, 32, 127]].tolist() == [0, 17, 23, 24, 24, 25, 26, 28, 31]
    assert buckets[[1, 7, 16, 127], 0].tolist() == [1, 7, 10, 15]


@pytest.mark.slow
def test_only_what_is_kept_is_cached_on_disk(home, monkeypatch):
    first = Embedder(home, "english")
    kept = first.embed(["a recipe's sentence", "two words", "more words"], keep=True)
    first.embed(["a private request"])
    assert b"private" not in b"".join(file.read_bytes() for file in home.models.glob("*/vectors.db"))
    monkeypatch.setattr("showonce.models.embeddings.bert.Bert", None)  # loading it would now fail
    assert np.array_equal(Embedder(home, "english").embed(["two words"], keep=True)[0], kept[1])


@pytest.mark.slow
def test_a_ready_onnx_file_gives_what_the_safetensors_give(tmp_path):
    text, spans, found = "Book the Atlas room", [(0, 4), (9, 14)], []
    for publisher, file in (("Xenova", "model.onnx"), ("sentence-transformers", "model.safetensors")):
        embedder = Embedder(Home(tmp_path / publisher), "english")
        with (
            patch.dict(SOURCES, english=f"{publisher}/all-MiniLM-L6-v2"),
            patch.object(embedders, "_READY", embedders._READY if file == "model.onnx" else "none.onnx"),
        ):
            assert (embedder.install(lambda *_: None) / file).is_file()
        found.append(np.vstack([embedder.embed([text, "two words"]), *embedder.words(text, spans)]))
    assert np.allclose(*found, atol=0.005)


@pytest.mark.slow
def test_tuning_keeps_its_settings_unless_others_do_better_on_held_out_requests(home, tmp_path):
    things = [
        "wallet",
        "savings",
        "deposit",
        "cash",
        "funds",
        "euros",
        "pay",
        "cents",
        "coins",
        "bag",
        "box",
        "purse",
    ]
    asked = {"balance": "how much is in my {}", "forecast": "will it rain on my {}"}
    profiles = [
        Profile(
            home.library.load(name),
            [Learned(example=text.format(one) + end) for one in things for end in ("", " now")],
        )
        for name, text in asked.items()
    ]
    poor = Tuning(preference=-3)
    for before, is_adopted in ((Tuning(), False), (poor, True)):
        tuned = tune(
            Catalogue(profiles, Embedders(home), tuning=before), Embedders(home), tmp_path, lambda *_: None
        )
        assert (tuned.held_out, tuned.is_adopted, bool([*tmp_path.iterdir()])) == (12, is_adopted, is_adopted)
    assert read_tuning(tmp_path) != poor
