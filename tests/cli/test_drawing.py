import subprocess
import sys

import click
import pytest

from picoline.cli.drawing import columns, paragraph, render, show_rows

MARKUP = "[bold]Aspirin[/] :smile: [link=http://a]b"


@pytest.mark.parametrize(
    "draw", [paragraph, lambda words: paragraph(words, "- "), lambda words: [columns([[words]])]]
)
def test_markup_and_control_codes_stay_text(draw):
    assert render([draw(MARKUP + "\x1b[2J")], 80).removeprefix("- ") == MARKUP + "\ufffd[2J"


def test_a_word_wider_than_the_terminal_is_folded_and_not_cut():
    shown = render([[columns([("1", "x" * 200)])], paragraph("y" * 200, "Warning: ")], 10)
    assert (shown.count("x"), shown.count("y"), max(map(len, shown.splitlines()))) == (200, 200, 40)


@pytest.mark.parametrize("before", range(30, 40))
def test_a_sign_stays_on_the_row_of_its_number(before):
    assert "≥ 100" in click.unstyle(render([paragraph("a" * before + " ≥ 100")], 40))


def test_in_a_pipe_a_row_stays_one_line(capsys):
    show_rows([("1", "word " * 100), ("22", "b")], right={0})
    assert capsys.readouterr().out.splitlines() == [" 1  " + " ".join(["word"] * 100), "22  b"]


@pytest.mark.parametrize("command", ["extract a.txt b.txt", "library list", "define", "diff a.txt b.txt"])
def test_json_output_never_loads_rich(command, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(f"Inclusion Criteria:\n1. Hepatitis {name}\n")
    program = [sys.executable, "-X", "importtime", "-m", "picoline", *command.split(), "--json"]
    done = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True, check=True)
    loaded = set(done.stderr.split())
    assert "click" in loaded
    assert "rich" not in loaded
