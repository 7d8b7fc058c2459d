"""The report's page, and the files of its figures."""

import shutil
import subprocess
from pathlib import Path

import psutil
import pytest
from helpers import IMBAL, Page, config, frame, has_ended, wait_until

import imbal

FIGURES = Path("page-figures/experiment")


def run(name, out="results"):
    return imbal.run(config(["constant"], datasets=[{"name": name, "data": frame()}]), out=out, jobs=1).folder


def without_predictions(folder):
    """The folder with nothing but the confusion matrices to draw, which is quick."""
    shutil.rmtree(folder / "cells")
    shutil.rmtree(folder / "views")
    (folder / "timings.csv").unlink()
    return folder


@pytest.fixture
def two_drawing_processes(monkeypatch):
    monkeypatch.setattr("imbal.report.drawing.PICTURES_PER_PROCESS", 1)
    monkeypatch.setattr("imbal.report.drawing.cpu_count", lambda: 2)


def drawing_workers(parent):
    """The children of the fork server, which is the parent's child."""
    servers = [child for child in parent.children() if not has_ended(child) and "forkserver" in str(child.cmdline())]
    return [worker for server in servers for worker in server.children() if not has_ended(worker)]


def test_the_report_is_one_page_with_its_conclusion_first(cli):
    methods = {"<script>": "knn", "a & b": "cart"}
    datasets = [{"name": name, "data": frame(seed=seed)} for seed, name in enumerate(["<b>", "=1+1"])]
    folder = imbal.run(config(methods, datasets=datasets, metrics="f1", title="<i>{0}"), jobs=1).folder
    cli("report", folder, "--output", "out/page.html")
    html = Path("out/page.html").read_text()
    page = Page(html)
    assert {*methods, "<b>", "=1+1"} <= set(page.texts)
    assert not page.tags & {"b", "i", "script", "link"}
    assert all(address.startswith(("#", "data:image/png")) for address in page.addresses)
    assert html.index('class="conclusion"') < html.index("<table")
    stems = ["curves-1-1", "curves-b", "data-sets", "fit-times", "ranks-f1", "simplex-f1"]
    figures = sorted(path.name for path in Path("out", FIGURES).iterdir())
    assert figures == [f"{stem}.{ending}" for stem in stems for ending in ("pdf", "png")]


def test_a_report_without_predictions_draws_what_it_can(cli):
    folder = imbal.run(config({"K": {"use": "knn", "sweep": {"k": [1, 3]}}}, metrics="auc"), jobs=1).folder
    cli("report", without_predictions(folder), "-o", "page.html")
    assert "Not drawn. The predictions" in Path("page.html").read_text()
    assert (FIGURES / "sweep-k-auc.pdf").exists()


def test_outdated_figures_go_and_the_users_files_stay(cli):
    cli("report", without_predictions(run("old")), "-o", "page.html")
    shutil.copy(FIGURES / "confusion-old.pdf", FIGURES / "for-the-paper.pdf")
    (FIGURES / "curves-old.png").write_bytes(b"drawn by the user")
    cli("report", without_predictions(run("new", out="renamed")), "-o", "page.html")
    names = sorted(path.name for path in FIGURES.iterdir())
    assert names == ["confusion-new.pdf", "confusion-new.png", "curves-old.png", "for-the-paper.pdf"]


def test_the_figures_of_a_renamed_experiment_go_with_their_folder(cli):
    folder = without_predictions(run("data"))
    cli("report", folder, "-o", "page.html")
    cli("report", folder.rename("results/other"), "-o", "page.html")
    assert [path.name for path in FIGURES.parent.iterdir()] == ["other"]


def test_a_users_file_in_a_figures_place_is_refused_even_beside_an_earlier_report(cli):
    folder = without_predictions(run("data"))
    cli("report", folder, "-o", "page.html")
    (FIGURES / "confusion-data.png").write_bytes(b"drawn by the user")
    assert "confusion-data.png exists, and is no figure" in cli("report", folder, "-o", "page.html", code=2).stderr
    assert (FIGURES / "confusion-data.png").read_bytes() == b"drawn by the user"


@pytest.mark.slow
@pytest.mark.filterwarnings("error:resource_tracker")
def test_several_processes_draw_the_same_report_as_one_and_then_end(cli, request):
    folder = run("data")
    shutil.rmtree(folder / "cells")
    cli("report", folder, "-o", "one/page.html")
    Path("random.py").write_text("raise SystemExit('a file of the user was imported')")
    request.getfixturevalue("two_drawing_processes")
    cli("report", folder, "-o", "several/page.html")
    assert Path("several/page.html").read_text() == Path("one/page.html").read_text()
    assert drawing_workers(psutil.Process()) == []


@pytest.mark.slow
def test_a_killed_report_leaves_no_worker_behind():
    script = "from imbal.report import drawing; drawing.PICTURES_PER_PROCESS = 1; drawing.cpu_count = lambda: 2;"
    script += "from imbal.cli import main; main()"
    report = psutil.Popen([IMBAL[0], "-c", script, "report", run("data")], stderr=subprocess.DEVNULL)
    wait_until(lambda: len(drawing_workers(report)) == 2)
    workers = drawing_workers(report)
    report.kill()
    report.wait()
    wait_until(lambda: all(has_ended(worker) for worker in workers))
