import os
import shutil
from itertools import count

import pytest
from showonce.recipes.errors import InputError
from showonce.recipes.evidence import Evidence
from showonce.recipes.recipe import Recipe
from showonce.recipes.yaml.io import dumps
from showonce.store.home import Home


def save(library, mark):
    recipe = Recipe(format=1, name="task", site="http://shop.test", steps=[{"open": f"/{mark}"}])
    library.save(recipe, Evidence(background=[mark]), {f"{mark}.png": b"picture"})


def marks(library):
    """Which save each part of the recipe comes from."""
    step = library.load("task").steps[0]
    pictures = [path.stem for path in (library.folder("task") / "pictures").iterdir()]
    return [step.open[1:], *library.evidence("task").background, *pictures]


def test_teaching_again_keeps_the_earlier_version_whole(home):
    save(home.library, "old")
    save(home.library, "new")
    assert marks(home.library) == ["new"] * 3
    home.library.restore("task", 1)
    assert marks(home.library) == ["old"] * 3
    home.library.restore("task", 2)
    assert marks(home.library) == ["new"] * 3
    assert [version.number for version in home.library.versions("task")] == [1, 2, 3]


class Killed(BaseException):
    pass


def test_a_save_cut_off_at_any_point_leaves_the_old_recipe_or_the_new(tmp_path, monkeypatch):
    outcomes = []
    for allowed in count():
        home = Home(tmp_path / str(allowed))
        save(home.library, "old")
        calls = count()

        def dying(real, calls=calls, allowed=allowed):
            def call(*arguments, **options):
                if next(calls) >= allowed:  # and so does every later one: nothing is tidied up
                    raise Killed
                return real(*arguments, **options)

            return call

        with monkeypatch.context() as patch:
            for name in ("rename", "replace", "unlink", "rmdir", "mkdir"):
                patch.setattr(os, name, dying(getattr(os, name)))
            try:
                save(home.library, "new")
                break
            except Killed:
                pass
        library = Home(home.path).library
        [outcome] = set(marks(library))
        assert len(marks(library)) == 3
        assert outcome == "old" or len(library.versions("task")) == 1
        outcomes.append(outcome)
        save(library, "next")
        assert marks(library) == ["next"] * 3
    assert set(outcomes) == {"old", "new"}


def test_a_revision_keeps_comments_evidence_and_pictures(home):
    save(home.library, "old")
    file = home.library.file("task")
    file.write_text("# mine\n" + file.read_text())
    recipe = home.library.load("task")
    recipe.steps[0].commit = True
    before = home.library.text("task")
    home.library.revise("task", before, dumps(recipe, over=before))
    assert file.read_text().startswith("# mine\n")
    assert (home.library.load("task").commits, marks(home.library)) == (True, ["old"] * 3)


def test_a_copied_folder_is_a_recipe_and_a_broken_one_hides_no_other(home):
    save(home.library, "old")
    shutil.copytree(home.library.folder("task"), home.library.folder("copy"))
    home.library.file("task").write_text("steps: [")
    recipes, [error] = home.library.load_all()
    assert [recipe.name for recipe in recipes] == ["copy"]
    assert "recipe.yaml, line 1" in str(error)


def test_an_unknown_name_gets_the_closest_and_no_name_leaves_the_library(home):
    save(home.library, "old")
    with pytest.raises(InputError, match="closest: task"):
        home.library.load("tsak")
    with pytest.raises(InputError, match="not a recipe name"):
        home.library.remove("../recipes/task")
    home.library.remove("task")
    assert list((home.path / "recipes").iterdir()) == []
