from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import KMeans, load_dataset
from helpers.cli import release
from helpers.cli.main import main
from helpers.perturbation import PERTURBATIONS

TABLES = Path(__file__).parents[1] / "privacy" / "tables"


def made_up(name):
    return pd.read_csv(TABLES / f"{name}.csv", dtype={"finding": str})


def staff(n=100):
    rng = np.random.default_rng(0)
    columns = {"pay": np.sort(rng.normal(5e4, 1e4, n)), "=age": rng.integers(20, 60, n)}
    town = rng.choice(["Ely", "=Rye"], n)
    return pd.DataFrame({"id": range(n), "town": town, **columns, "x": rng.normal(size=n)})


@pytest.fixture
def enmf(tmp_path, monkeypatch):
    """Run ``enmf release`` in a folder of its own, and return the release or None."""
    monkeypatch.chdir(tmp_path)

    def run(table, *words, out="out.csv", seed=("--seed", "0")):
        table.to_csv("in.csv", index=False)
        status = main(["release", "in.csv", "--out", out, *seed, *words])
        return None if status else pd.read_csv(out)

    return run


def test_the_default_says_what_it_keeps_and_risks(enmf, capsys):
    table = enmf(staff(), "--keep", "town")
    assert (list(table), len(table)) == (["town", "pay", "'=age", "x"], 100)
    assert set(table.town) == {"Ely", "'=Rye"} and table["'=age"].dtype.kind == "i"
    assert abs(table.pay.corr(pd.Series(range(100)))) < 0.4
    printed = capsys.readouterr().out
    assert all(part in printed for part in ["'id'", "100 people", "Recovery", "Advantage", "95%"])


def test_only_a_seed_repeats_a_release(enmf):
    assert enmf(staff()).equals(enmf(staff()))
    assert enmf(staff(), seed=()).pay.sum() != enmf(staff(), seed=()).pay.sum()


def test_a_top_earner_leaves_no_trace(enmf):
    table = made_up("top_earner")
    poorer = table.replace({table.salary.max(): 900_000})
    assert enmf(table).equals(enmf(poorer))
    assert enmf(table).salary.max() < table.salary.nlargest(5).min()


@pytest.mark.parametrize(("pay", "rows"), [(987_654, 25), (5_000_000, 10), (51_234, 25)])
@pytest.mark.parametrize("copies", [0, 1, 2])
def test_one_persons_pay_in_many_rows_does_not_show(enmf, pay, rows, copies):
    table = staff(240).drop(columns="id").sample(frac=1, random_state=0).round({"pay": 0})
    table.iloc[:rows, 1] = pay
    released = enmf(pd.concat([table, *[table[:rows]] * copies]))
    assert (released.pay == pay).sum() <= 1 and released.pay.max() < 100_000


def test_salaries_that_repeat_without_a_key_do_not_show(enmf):
    pay = np.random.default_rng(1).lognormal(11, 0.5, 30).round()
    released = enmf(staff(600).drop(columns="id").assign(pay=np.tile(pay, 20)))
    assert released.pay.isin(pay[pay % 500 > 0]).mean() < 0.01
    assert released.pay.max() < np.sort(pay)[-2]
    assert released.pay.median() == pytest.approx(np.median(pay), rel=0.15)


@pytest.mark.parametrize(
    ("value", "share"), [(0, 0.1), (50_000, 0.1), (99_999, 0.1), (1234.5, 0.4)]
)
def test_a_round_or_very_common_value_keeps_its_share(enmf, value, share):
    table = staff(1000).drop(columns="id").sample(frac=1, random_state=0).round({"pay": 1})
    table.iloc[: int(1000 * share), 1] = value
    assert (enmf(table).pay == value).mean() == pytest.approx(share, abs=0.05)


def test_six_old_patients_do_not_show(enmf):
    assert enmf(made_up("clinic")).age.max() < 75


@pytest.mark.parametrize(
    ("name", "jitter"), [("copies", 0), ("copies_with_order", 0), ("copies", 0.005)]
)
def test_copies_count_once(enmf, name, jitter):
    table = made_up(name)
    people = table[["weight", "income"]].drop_duplicates()
    table[list(people)] *= 1 + jitter * np.random.default_rng(0).normal(size=(len(table), 2))
    shared = enmf(table, "--accept-risk")[list(people)].to_numpy()
    # Some rows fall near a person by chance, as they do near one who is 3% heavier or lighter.
    near = [
        (abs(shared[:, None] / people.to_numpy() / [shift, 1] - 1) < 0.01).all(2).any(1).mean()
        for shift in (1, 0.97, 1.03)
    ]
    assert len(shared) == len(table) and near[0] < np.mean(near[1:]) + 0.05


def test_one_persons_value_is_left_out(enmf, capsys):
    table = made_up("copies")
    table.loc[table.income == table.income[0], "bonus"] = 777
    assert "bonus" not in enmf(table) and "have a value): 'bonus'" in capsys.readouterr().out


@pytest.mark.parametrize("holders", [10, 19, 20, 24])
def test_a_column_that_few_have_filled(enmf, holders):
    table = staff().assign(bonus=pd.Series(np.random.default_rng(0).lognormal(9, 0.7, holders)))
    shared = enmf(table)
    assert "bonus" not in shared if holders < 20 else shared.bonus.nunique() > 5


def test_a_lone_salary_leaves_no_trace(enmf):
    table = made_up("lone_salary")
    assert enmf(table).salary.max() < table.salary.nlargest(5).min()


def test_the_question_is_one_line_and_its_answer_works(enmf, capsys):
    assert enmf(made_up("visits")) is None
    (line,) = capsys.readouterr().err.splitlines()
    assert "--ids nr" in line and "--not-ids nr" in line
    shared = enmf(made_up("visits"), "--ids", "nr")
    assert "nr" not in shared and shared.merge(made_up("visits"), on=["age", "days_survived"]).empty


@pytest.mark.parametrize("method", ["synthetic", "microaggregation"])
@pytest.mark.parametrize("others", [0, 15])
def test_rare_labels_are_pooled(enmf, method, others):
    table = staff()
    table.loc[:others, "town"] = [f"Wick{letter}" for letter in "abcdefghijklmnop"[: others + 1]]
    enmf(table, "--keep", "town", "--method", method, "--accept-risk")
    text = Path("out.csv").read_text()
    assert "Wick" not in text and ("other" in text) == bool(others)


def test_a_typo_does_not_ruin_its_column(enmf, capsys):
    table = made_up("typo")
    sound, shared = table.alcohol[table.alcohol < 100], enmf(table).alcohol
    assert abs(shared.median() - sound.median()) < 0.2 and 0.8 < shared.std() / sound.std() < 1.2
    assert "lost its spread" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "label", "code"),
    [("schooling", "schooling", "schooling_num"), ("regions", "province", "population")],
)
def test_a_label_beside_its_code_is_released(enmf, name, label, code):
    table = made_up(name)
    shared = enmf(table, "--keep", label)
    assert set(shared[label]) <= {*table[label], "other"} and set(shared[code]) <= set(table[code])


@pytest.mark.parametrize("name", ["padded_codes", "events", "month_like_codes"])
def test_codes_that_are_no_people_do_not_stop_a_release(enmf, name):
    table = made_up(name)
    if name == "events":
        table["gender_id"] = table.patient_id % 2
    assert len(enmf(table).drop_duplicates()) > len(table) / 2


def test_one_column_is_judged_by_membership(enmf, capsys):
    assert enmf(staff()[["pay"]]).shape == (100, 1)
    assert enmf(staff()[["pay"]], "--method", "noise", "--noise-level", "1e-5") is None
    assert "told from a stranger" in capsys.readouterr().err


def test_a_lost_spread_is_named(enmf, capsys):
    assert enmf(staff().assign(rare=np.arange(100) % 25 // 24)).rare.eq(0).all()
    assert "'rare' lost its spread" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("n", "words", "reason"),
    [
        (100, ["--method", "extended-nmf"], "column 'pay' has interval disclosure"),
        (100, ["--method", "rotation"], "better than strangers'"),
        (100, ["--method", "noise", "--noise-level", "0.001"], "linkage is"),
        (100, ["--method", "microaggregation", "--group-size", "5"], "smaller than 10"),
        (100, ["--keep", "id"], "'id' is an identifier"),
        (39, [], "too small to share"),
    ],
)
def test_a_risky_release_needs_the_flag(enmf, tmp_path, capsys, n, words, reason):
    assert enmf(staff(n), *words) is None
    assert reason in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]
    assert len(enmf(staff(n), *words, "--accept-risk")) == n


def test_another_method_may_pass(enmf):
    assert enmf(staff(), "--method", "noise", "--noise-level", "3") is not None


@pytest.mark.parametrize(
    ("words", "out", "message"),
    [
        ([], "in.csv", "is an input"),
        ([], "new/../in.csv", "is an input"),
        ([], "out.xlsx", "CSV"),
        ([], ".", "CSV"),
        (["--rank", "2"], "out.csv", "--rank does not apply"),
        (["--method", "laplace"], "out.csv", "must be one of"),
        (["--group-size", "1", "--accept-risk"], "out.csv", "at least 2"),
        (["--group-size", "101", "--accept-risk"], "out.csv", "it has 100"),
        (["--method", "microaggregation", "--group-size", "60"], "out.csv", "collapsed"),
        (["--seed", "-1"], "out.csv", "at least 0"),
    ],
)
def test_bad_requests_get_one_line_and_change_nothing(enmf, tmp_path, capsys, words, out, message):
    assert enmf(staff(), *words, out=out) is None
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert [path.read_text() for path in tmp_path.iterdir()] == [staff().to_csv(index=False)]


def test_the_help_lists_every_method_and_setting():
    methods = {name: method for name, method in PERTURBATIONS.items() if name != "laplace"}
    assert set(release.METHODS.split(", ")) == set(methods)
    assert set(release.STRENGTHS) == {method.strength for method in methods.values()} - {None}


def test_assign_brings_the_recipients_clusters_home(enmf, capsys):
    wine = load_dataset("wine").iloc[:, -4:]
    table = wine.assign(patient_id=range(101, 279), town=staff(178).town)
    shared = enmf(table, "--keep", "town", "--scaling", "none")
    recipient = KMeans(3, random_state=0).fit(shared[list(wine)])
    shared.assign(group=np.array(["a", "b", "c"])[recipient.labels_]).to_csv(
        "back.csv", index=False
    )
    words = ["assign", "in.csv", "back.csv", "--labels", "group", "--keep", "town", "--out"]
    assert main([*words, "mine.csv"]) == 0
    mine = pd.read_csv("mine.csv")
    assert mine.patient_id.equals(table.patient_id)
    assert np.mean(mine.cluster == np.array(["a", "b", "c"])[recipient.predict(wine)]) > 0.97
    assert "Agreement" in capsys.readouterr().out
    assert main([*words, "new/../back.csv"]) == 1


def test_assign_takes_a_file_as_people_return_it(enmf, capsys):
    shared = enmf(staff(), "--keep", "town")
    back = shared.assign(Cluster=np.where(shared.town == "Ely", "east", ""), note="seen")
    back.rename(columns={"town": "Town"}).drop(columns="x").to_csv("back.csv")
    words = [
        "assign",
        "in.csv",
        "back.csv",
        "--labels",
        "cluster",
        "--keep",
        "town",
        "--out",
        "mine.csv",
    ]
    assert main(words) == 0 and "not used: x" in capsys.readouterr().out
    assert (pd.read_csv("mine.csv").cluster == "east").equals(staff().town == "Ely")
    for spoilt in ({"pay": back.pay / 1000}, {"town": 1}):
        back.assign(**spoilt).to_csv("back.csv")
        assert main(words) == 1 and "own units" in capsys.readouterr().err
