import re
import signal
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from helpers.cli.main import main
from helpers.report import writing

NAMES = ["<script>alert(1)</script>", r"$\frac{$ {{ 7*7 }}", "salary"]
FILE = "a&b $x$ {y}.csv"
GOOD = "a,b\n" + "".join(f"{i * 7 % 13}.5,{i * i % 11}.5\n" for i in range(12))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.text = html, [], ""
        self.feed(html)
        self.text = re.sub(r"\s+", " ", self.text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += f"{text} "


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """One real run, on three blobs beside a swamping salary, under awkward names."""
    folder, rng = tmp_path_factory.mktemp("private-folder"), np.random.default_rng(0)
    truth = rng.permutation(90) % 3
    blobs = np.array([[20, 20], [32, 20], [20, 32]])[truth] + rng.normal(size=(90, 2))
    table = pd.DataFrame(np.c_[blobs, rng.normal(5e4, 1e4, 90)].round(4), columns=NAMES)
    table.iloc[:2, 2] = np.nan
    table = table.assign(**{"=id": [f"=P{i:03}" for i in range(90)], "town": "Hiddenville"})
    table.to_csv(folder / FILE, index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert main(["report", FILE, "--out", ".", "--ids", "=id"]) == 0
    return folder, table, truth, Page((folder / "report.html").read_text(encoding="utf-8"))


def report_on(table, folder, **options):
    table.to_csv(folder / "t.csv", index=False)
    page, _ = writing.write_report(folder / "t.csv", folder / "out", **options)
    return Page(page.read_text(encoding="utf-8"))


def test_the_answer_comes_first_and_is_right(run):
    text = run[3].text
    opening = text[text.index("The answer") : text.index("What was analysed")]
    for words in ["k = 3.", "K-Means finds the same", "You may share a synthetic", "is private"]:
        assert words in opening
    assert "salary" not in opening
    assert "2 missing values filled" in text and "Left out (text): town" in text


def test_the_advice_on_sharing_can_be_acted_on(run):
    text = run[3].text
    assert "enmf release FILE --out shared.csv" in text
    assert re.search("Do not use Extended NMF.*traced", text)
    assert "laplace" not in text.lower()


def test_a_table_of_few_people_is_not_to_be_shared_and_shows_nobody(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(50, 9, (60, 2)).round(2), columns=["a", "b"])
    page = report_on(table.assign(patient_id=np.arange(60) % 6 + 100), tmp_path, k=2)
    assert "Do not share a copy" in page.text and "too small to share" in page.text
    assert "k = 2, as you asked" in page.text
    assert page.text.count("withheld") == 1 + 2 * 2 and "Each dot" not in page.text


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize(
    "names",
    [
        ["年収", "می\u200cخواهم"],
        [f"How satisfied were you with the service at the {end}" for end in ("desk", "door")],
    ],
)
def test_every_name_can_be_read(names, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(60, 2)) + np.repeat([[0], [9]], 30, 0), columns=names)
    page = report_on(table.round(3), tmp_path)
    assert f"Across: {names[0]} . Up: {names[1]} ." in page.text
    assert "\\u200c" not in page.text


def test_labels_join_back_and_stay_text(run):
    folder, table, truth, _ = run
    assert {path.name for path in folder.iterdir()} == {FILE, "labels.csv", "report.html"}
    labels = pd.read_csv(folder / "labels.csv")
    assert labels["row"].tolist() == list(range(1, 91))
    assert labels["file_row"].tolist() == list(range(2, 92))
    assert labels["'=id"].tolist() == [f"'{name}" for name in table["=id"]]
    assert adjusted_rand_score(truth, labels["cluster"]) == 1


def test_the_page_stands_alone_and_names_stay_text(run):
    page = run[3]
    assert not {"script", "iframe"} & {tag for tag, _ in page.tags}
    for _, attributes in page.tags:
        assert attributes.get("src", attributes.get("href", "#")).startswith(("data:", "#"))
    assert not re.search(r"https?:|url\(|@import", page.html)
    pictures = [attributes for tag, attributes in page.tags if tag == "img"]
    assert len(pictures) == 3 and all(len(picture["alt"]) > 20 for picture in pictures)
    assert all(name in page.text for name in [*NAMES, FILE])


def test_the_page_holds_no_cell_and_no_path(run):
    folder, table, _, page = run
    cells = [
        str(cell) for cell in table.to_numpy().ravel() if len(str(cell)) > 5 or cell == "=P000"
    ]
    assert len(cells) > 300
    for secret in [*cells, folder.name]:
        assert secret not in page.text


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("t.csv", "", [], "empty"),
        ("t.csv", GOOD + "inf,1\n", [], "infinite"),
        ("t.csv", "a,b\n1.5,2\n3.5,7\n2.5,1\n", [], "rows"),
        ("t.csv", GOOD, ["--drop", "a"], "columns"),
        ("t.csv", GOOD, ["--k", "13"], "distinct rows"),
        ("t.csv", GOOD, ["--scaling", "log"], "scaling"),
        ("t.csv", GOOD, ["--seed", "-1"], "seed"),
        ("t.csv", GOOD, ["--out", "t.csv"], "folder"),
        ("labels.csv", GOOD, [], "is an input"),
        ("labels.csv", GOOD, ["--out", "new/.."], "is an input"),
    ],
)
def test_bad_input_gets_one_line(name, content, options, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(content)
    assert main(["report", name, "--out", ".", *options]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_leaves_no_draft_and_the_earlier_report(stop, tmp_path, monkeypatch):
    def write_and_stop(table, path):
        table.to_csv(path)
        signal.raise_signal(stop)

    files = {"t.csv": GOOD, "report.html": "old page", "labels.csv": "old labels"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(writing, "write_csv", write_and_stop)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    status = main(["report", str(tmp_path / "t.csv"), "--out", str(tmp_path)])
    signal.signal(signal.SIGINT, before)
    assert status == 130
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_clusters_that_may_be_loose_readings_are_labelled_and_not_shown(tmp_path):
    rng, truth = np.random.default_rng(0), np.arange(15).repeat(30)
    table = pd.DataFrame(rng.normal(size=(15, 5))[truth] + rng.normal(0, 0.17, (450, 5)))
    table.add_prefix("x").to_csv(tmp_path / "t.csv", index=False)
    for one_row_each in (False, True):
        page, labels = writing.write_report(tmp_path / "t.csv", tmp_path, one_row_each=one_row_each)
        html = page.read_text(encoding="utf-8")
        assert adjusted_rand_score(truth, pd.read_csv(labels)["cluster"]) > 0.8
        assert ("clusters as dots" in html) == ("<td>withheld" not in html) == one_row_each
        assert ("Do not share" in html) == ("one person's repeated" in html) != one_row_each
