"""The README and the docs, held against the product. docs/architecture.md says what is done with each kind of block."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from markdown_it import MarkdownIt
from scipy.special import expit
from shortcuts import blank_figures, blank_pdf, without_snakemake

from fitreport.cli import main, parser
from fitreport.config.loading import check_config, read_config
from fitreport.resources import CONFIGS, PACKAGE, ROOT
from fitreport.stages.graph import STAGES

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]
LANGUAGES = {"sh", "python", "yaml", "console", "text", "yml", "cron", "ini", "css", "jinja", "mermaid", "snakemake"}
LEAST_CONFIG = {"data": {"path": "loans.csv"}, "models": {"m": {"formula": "default ~ income"}}}
# runner/test_cycle.py goes through this block's commands, with fewer resamples.
RUN_ELSEWHERE = "fitreport init --example monitoring\n"
# `make test` would run these tests again, and `make report` is the coin example.
SHELL_OPENING = f"""set -euo pipefail
make() {{ command make --dry-run -C {shlex.quote(str(ROOT))} "$@"; }}
pip() {{ echo "pip needs the network: mark this block console" >&2; return 1; }}
"""
COIN_PAGE = (ROOT / "docs/coin.md").read_text(encoding="utf-8").replace("−", "-")
NUMBER = r"-?\d+(?:\.\d+)?"


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def blocks(page, *languages):
    return [each for each in tokens(page) if each.type == "fence" and (not languages or each.info in languages)]


def inline(page, kind):
    return [child for each in tokens(page) for child in each.children or () if child.type == kind]


def runnable(page):
    return [each for each in blocks(page, "sh", "python") if not each.content.startswith(RUN_ELSEWHERE)]


def anchors(page):
    found = tokens(page)
    headings = [found[place + 1].content for place, each in enumerate(found) if each.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def write_loans(path):
    random, rows = np.random.default_rng(1), 400
    income, amount = random.normal(size=(2, rows))
    risk = expit(-1 - income + 0.5 * amount)
    table = {
        "income": (40_000 + 8000 * income).round(-2),
        "amount": np.exp(9 + 0.5 * amount).round(-1),
        "region": random.choice(["North", "South", "West"], rows),
        "p_default": risk.round(4),
        "default": np.where(random.random(rows) < risk, "yes", "no"),
    }
    pd.DataFrame(table).to_csv(path, index=False)


def do(block):
    """Python and `fitreport` run in this process. The workflow, the figures and the PDF have tests of their own."""
    if block.info == "python":
        exec(block.content, {"__name__": "__main__"})
        return
    lines = block.content.replace("\\\n", " ").splitlines()
    commands = [words for line in lines if (words := shlex.split(line, comments=True))]
    if all(program in ("fitreport", ".venv/bin/fitreport") for program, *_ in commands):
        for _, *words in commands:
            assert main(words) == 0, words
    else:
        environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        subprocess.run(["bash", "-c", SHELL_OPENING + block.content], env=environment, check=True)


def follow(page, folder):
    """Do as the page says."""
    write_loans(folder / "loans.csv")
    (folder / ".venv").symlink_to(sys.prefix)
    with chdir(folder), without_snakemake(), blank_figures(), blank_pdf():
        for block in runnable(page):
            do(block)


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page) and page != "docs/coin.md"])
@pytest.mark.filterwarnings("ignore::fitreport.ReportWarning")
def test_a_pages_commands_run(page, tmp_path):
    follow(page, tmp_path)


def test_no_block_escapes_the_tests_by_its_language():
    assert [(page, each.info) for page in PAGES for each in blocks(page) if each.info not in LANGUAGES] == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh", "console")])
def test_commands_that_may_not_be_run_here_have_real_flags_and_scripts(page):
    for block in blocks(page, "sh", "console"):
        for line in block.content.replace("\\\n", " ").splitlines():
            program, *words = shlex.split(line, comments=True) or [""]
            if Path(program).name == "fitreport":
                parser().parse_args(words[: words.index("--")] if "--" in words else words)
            elif Path(program).name == "python" and words[0].endswith(".py"):
                assert (ROOT / words[0]).is_file()


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "yaml")])
def test_a_pages_yaml_is_a_config_or_part_of_one(page, tmp_path):
    for block in blocks(page, "yaml"):
        (tmp_path / "part.yaml").write_text(block.content, encoding="utf-8")
        part = read_config(tmp_path / "part.yaml")
        data = LEAST_CONFIG["data"] | part.get("data", {})
        if "sql" in data:
            del data["path"]
        check_config(LEAST_CONFIG | part | {"data": data}, page)


@pytest.mark.parametrize(
    ("page", "shipped"), [("docs/coin.md", "config.yaml"), ("docs/scheduling.md", "examples/monthly.yaml")]
)
def test_a_quoted_config_says_what_the_shipped_one_does(page, shipped):
    whole = yaml.safe_load((CONFIGS / shipped).read_text(encoding="utf-8"))
    for key, value in yaml.safe_load(blocks(page, "yaml")[0].content).items():
        assert value.items() <= whole[key].items() if isinstance(value, dict) else value == whole[key]


def test_relative_links_and_their_anchors_resolve():
    broken = []
    for page in PAGES:
        for each in inline(page, "link_open") + inline(page, "image"):
            link = each.attrs.get("href") or each.attrs["src"]
            name, _, anchor = link.partition("#")
            target = (ROOT / page).parent / name if name else ROOT / page
            if "://" not in link and not (target.exists() and (not anchor or anchor in anchors(target))):
                broken.append((page, link))
    assert broken == []


def test_the_source_files_that_the_docs_name_exist():
    names = {each.content for page in PAGES for each in inline(page, "code_inline")}
    files = {name for name in names if re.fullmatch(r"[a-z_/]+\.(py|smk)", name)}
    assert files
    assert [name for name in files if not ((ROOT / name).exists() or (PACKAGE / name).exists())] == []


def test_the_readmes_rates_of_wrong_verdicts_are_those_of_the_evidence():
    readme, evidence = ((ROOT / page).read_text(encoding="utf-8") for page in ("README.md", "docs/evidence.md"))
    table = evidence[evidence.index("| Question |") :].partition("\n\n")[0]
    assert table in readme
    for column in (2, 3):
        counts = [re.search(r"(\d+)/(\d+)", line.split("|")[column]).groups() for line in table.splitlines()[2:]]
        assert "{} of {} ".format(*np.array(counts, int).sum(axis=0)) in readme


def test_the_architecture_names_every_stage():
    named = {each.content for each in inline("docs/architecture.md", "code_inline")}
    assert STAGES.keys() - named == set()


def test_the_architecture_lists_the_layers_in_the_linters_order():
    linter = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["importlinter"]
    table = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").partition("| Layer |")[2].partition("\n\n")[0]
    listed = [name for line in table.splitlines()[2:] for name in re.findall(r"`(\w+)", line.split("|")[1])]
    assert listed == [name for layer in linter["contracts"][0]["layers"] for name in layer.split(" | ")]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coin")
    with redirect_stdout(printed := StringIO()), redirect_stderr(printed):
        follow("docs/coin.md", folder)
    return folder, printed.getvalue()


@pytest.fixture(scope="module")
def figures(run):
    table = pd.read_csv(run[0] / "results/measures.csv").fillna({"point": ""})
    return table.set_index(["model", "basis", "point", "measure"])[["estimate", "lower", "upper"]].sort_index()


def rows_under(header):
    table = COIN_PAGE[COIN_PAGE.index(f"| {header} |") :].partition("\n\n")[0]
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]


def check(cell, values):
    """A cell gives an estimate, and maybe its interval, rounded to the digits shown."""
    shown = re.findall(NUMBER, cell)
    assert shown
    for text, value in zip(shown, values, strict=False):
        assert float(text) == pytest.approx(value, abs=0.501 * 10 ** -len(text.partition(".")[2])), cell


def test_the_coin_pages_headline_is_what_the_run_prints(run):
    [block] = blocks("docs/coin.md", "text")
    assert block.content in run[1]


def test_the_coin_pages_measures_are_the_runs(figures):
    for measure, apparent, corrected, _ in rows_under("Measure"):
        point = "" if ("coin", "apparent", "", measure) in figures.index else "chosen"
        check(apparent, figures.loc["coin", "apparent", point, measure])
        check(corrected, figures.loc["coin", "corrected", point, measure])


def test_the_coin_pages_thresholds_are_the_runs(figures):
    columns = [("apparent", name) for name in ("threshold", "tp", "fp")]
    columns += [(basis, name) for name in ("accuracy", "expected_cost") for basis in ("apparent", "corrected")]
    for point, *cells in rows_under("Rule"):
        for cell, (basis, measure) in zip(cells, columns, strict=True):
            check(cell, figures.loc["coin", basis, point, measure])


def test_the_figures_in_the_coin_pages_sentences_are_the_runs(run, figures):
    def of(measure, point="chosen"):
        return figures.loc["coin", "apparent", point, measure].estimate

    def alternatives(measure, form):
        return " and ".join(f"${figures.loc[f'Model {n}', 'stated', '', measure].estimate:{form}}" for n in (1, 2))

    intercept, slope = pd.read_csv(run[0] / "results/coefficients.csv").estimate
    flips = pd.read_csv(run[0] / "coinflips.csv")
    mistaken = flips["head"][intercept + slope * flips["trial"] > 0.44]
    phrases = [
        f"flipped {of('n', ''):.0f} times and lands heads {of('events', ''):.0f} times",
        f"{intercept:.2f} + {slope:.4f} × trial",
        f"{of('tp'):.0f} true positives | {of('fn'):.0f} false negatives",
        f"{of('fp'):.0f} false positives | {of('tn'):.0f} true negatives",
        f"tails gives {of('null_accuracy', ''):.2f}",
        f"accuracy is at {of('threshold', 'max_accuracy')},",
        f"take {of('threshold', 'min_cost')}*",
        f"costs ${10 * of('prevalence', ''):.2f} a flip",
        f"catch {mistaken.sum()} heads with {(1 - mistaken).sum()} false alarms",
        f"{alternatives('rate_cost', '.2f')} by their rates, but {alternatives('expected_cost', '.3f')} per case",
    ]
    assert [phrase for phrase in phrases if phrase not in COIN_PAGE] == []
    assert of("threshold", "youden") == of("threshold", "closest_corner")
