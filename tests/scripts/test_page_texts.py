"""What the pages say, in both languages, and the command that writes them."""

import re
from collections import defaultdict
from string import Formatter

import pytest
from amaranth import Module
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po
from click.testing import CliRunner

from igroteka.hdl.errors import BadInput
from igroteka.hdl.language import speaking
from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE, Heaps
from igroteka.hdl.panel import Board, Cell, Grid, Lamp, Layout, Machine, Number, Panel, Phrase
from igroteka.hdl.panel.look import COLOURS
from igroteka.hdl.panel.phrase import translated
from igroteka.scripts.cli.export import export
from igroteka.scripts.web import to_html
from igroteka.scripts.web.markup import html
from igroteka.scripts.web.widgets import widget
from tests.support import ROOT


def catalogue(path):
    with path.open("rb") as file:
        return {message.id: message.string for message in read_po(file) if message.id}


def extracted(folder, keyword):
    files = (ROOT / folder).rglob("*.py")
    return {found[1] for file in files for found in extract_from_file("python", file, keywords={keyword: None})}


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_every_text_has_one_translation_with_the_same_fields_and_none_is_spare():
    ours = catalogue(ROOT / "hdl/language/ru/pages.po") | catalogue(ROOT / "hdl/language/ru/machines.po")
    assert set(ours) == extracted("hdl", "Phrase") | extracted("scripts/web", "_")
    translations = defaultdict(set)
    for path in (ROOT / "hdl/language/ru").glob("*.po"):
        for english, russian in catalogue(path).items():
            translations[english].add(russian)
    for english, russian in ours.items():
        assert russian and translations[english] == {russian} and fields(russian) == fields(english), english


def test_a_users_own_words_are_not_translated():
    with speaking("ru"):
        assert translated("new game") == "new game"
        assert translated(Phrase("start {name}", name="magnet")) == "в начале magnet"


@pytest.mark.parametrize(
    "rules",
    ['mover_wins_if = "a <= 25"', "mover_wins_if = false", 'no_repeat = "own"', 'no_repeat = "opponent"'],
)
def test_every_ending_of_a_heap_game_is_translated(rules, tmp_path):
    (tmp_path / "game.toml").write_text(f'moves = ["+1", "+2", "*2"]\nend = ">= 20"\n{rules}')
    machine = Heaps(game=tmp_path / "game.toml")
    assert machine.plan.game.ending in machine.panel.rules
    with speaking("ru"):
        assert not re.search("[a-z]{2}", translated(machine.panel.paragraphs[1]))


@pytest.mark.parametrize("name", CATALOGUE)
def test_no_two_values_differ_by_colour_alone(name):
    for indicator in load(name).panel.indicators.values():
        cell = getattr(indicator, "cell", indicator)
        if not isinstance(cell, Number):
            widgets = [html(widget(cell, raw)) for raw in cell.raws]
            shapes = {re.sub(rf'aria-label=".*?"|\b({"|".join(COLOURS)})\b', "", text) for text in widgets}
            assert len(shapes) == len(widgets)


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"layout": Layout([Board("lamp")])}, "takes lamp for a grid"),
        ({"layout": Layout([Cell("row", 0, 3)])}, "no cell in row 0, column 3"),
        ({"inner": {"lamp_2": Lamp()}}, "inner signal 'lamp_2'"),
    ],
)
def test_a_layout_that_cannot_be_drawn_is_refused(declared, message):
    class Drawn(Machine):
        def declare(self):
            indicators = {"lamp": Lamp(), "row": Grid(1, 3, Lamp())}
            return Panel(title="T", rules="R", controls={}, indicators=indicators, picture="{lamp} {row}", **declared)

        def elaborate(self, platform):
            return Module()

    with pytest.raises(BadInput, match=message):
        to_html(Drawn())


@pytest.mark.parametrize(
    ("options", "locale", "title"),
    [([], "ru_RU.UTF-8", "ОРЛЁНОК"), ([], "C", "ORLYONOK"), (["--lang", "en"], "ru_RU.UTF-8", "ORLYONOK")],
)
def test_the_language_comes_from_the_locale_unless_it_is_given(options, locale, title, tmp_path):
    file = tmp_path / "coin.html"
    CliRunner(env={"LANGUAGE": locale}).invoke(export, ["coin", str(file), *options], catch_exceptions=False)
    assert f"<title>{title}" in file.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["all", "x.v"], "only a page"),
        (["all", "x.html", "--set", "pace=1"], "one machine"),
        (["coin", "x.v", "--lang", "ru"], "only with FILE.html"),
        (["coin", "x.html", "--name", "top"], "only with FILE.v"),
    ],
)
def test_options_that_do_not_go_together_are_refused(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadInput, match=message):
        CliRunner().invoke(export, arguments, catch_exceptions=False)
    assert not any(tmp_path.iterdir())
