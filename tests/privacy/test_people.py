"""Who is who. The tables beside this file are made up."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

from helpers import inspect_table, load_dataset
from helpers.perturbation.copies import count_people
from helpers.privacy import identify_people
from helpers.privacy.bunches import comes_in_bunches

TABLES = Path(__file__).parent / "tables"


def people_in(name, **options):
    return identify_people(inspect_table(TABLES / f"{name}.csv", **options)).max() + 1


def readings(people, each, columns, jitter, seed=0):
    rng = np.random.default_rng(seed)
    means, spreads = [70, 50_000, 170, 120, 30][:columns], [12, 15_000, 9, 15, 6][:columns]
    true = rng.normal(means, spreads, (people, columns)).round(1).repeat(each, axis=0)
    return pd.DataFrame(true * (1 + jitter * rng.normal(size=true.shape))).round(2)


@pytest.mark.parametrize(
    ("name", "options", "fewest", "most"),
    [
        ("copies", {}, 45, 45),
        ("copies_with_order", {}, 45, 45),
        ("month_like_codes", {}, 44, 45),
        ("events", {}, 50, 50),
        ("visits", {"ids": "nr"}, 60, 60),
        ("households", {"ids": "hid"}, 50, 50),
        ("schooling", {"keep": "schooling"}, 200, 200),
        ("regions", {"keep": "province"}, 225, 240),
        ("padded_codes", {}, 120, 120),
    ],
)
def test_people_are_counted(name, options, fewest, most):
    assert fewest <= people_in(name, **options) <= most


@pytest.mark.parametrize(("name", "key"), [("visits", "nr"), ("households", "hid")])
def test_a_column_within_which_others_are_constant_gets_a_question(name, key):
    with pytest.raises(ValueError, match=f"ids='{key}'.*not_ids=.*'{key}'"):
        people_in(name)


def test_the_other_answer_settles_it_too():
    assert 55 <= people_in("visits", not_ids=["nr", "age", "days_survived"]) <= 60


def panel(people, rows, gaps=0.0):
    rng = np.random.default_rng(0)
    own = {"pidp": rng.choice(90_000, people), "pay": rng.lognormal(11, 0.5, people).round()}
    table = pd.DataFrame(own).loc[np.arange(people).repeat(rows)].reset_index(drop=True)
    table["pay"] = table.pay.mask(rng.random(len(table)) < gaps)
    return table.assign(hours=rng.normal(38, 5, len(table)).round(1))


@pytest.mark.parametrize(
    "table",
    [
        panel(15, 20),
        panel(100, 4, gaps=0.1),
        panel(200, 1).sort_values("pidp").drop_duplicates("pidp"),
    ],
)
def test_an_unknown_key_gets_a_question(tmp_path, table):
    table.to_csv(tmp_path / "in.csv", index=False)
    with pytest.raises(ValueError, match="ids='pidp'"):
        identify_people(inspect_table(tmp_path / "in.csv"))


def asked(tmp_path, table, **options):
    table.to_csv(tmp_path / "in.csv", index=False)
    try:
        identify_people(inspect_table(tmp_path / "in.csv"), **options)
    except ValueError as question:
        return str(question)
    return ""


@pytest.mark.parametrize("key", ["{}", "k{}x"])
@pytest.mark.parametrize("seed", range(3))
def test_a_key_within_which_a_measurement_only_wavers_gets_a_question(tmp_path, key, seed):
    rng = np.random.default_rng(seed)
    who, wave = np.arange(60).repeat(6), np.tile(np.arange(6), 60)
    weight = rng.normal(75, 12, 60)[who] + wave + rng.normal(0, 1.5, 360)
    table = pd.DataFrame({"nr": map(key.format, who), "weight": weight.round(1)})
    table = table.assign(pulse=rng.normal(70, 9, 360).round()).sample(frac=1, random_state=seed)
    assert "ids='nr'" in asked(tmp_path, table)
    assert not asked(tmp_path, table.assign(nr=rng.permutation(table.nr)))


def test_age_is_no_key_though_height_rises_with_it(tmp_path):
    rng = np.random.default_rng(0)
    months = rng.integers(1, 37, 500)
    height = (50 + 8 * months**0.5 + rng.normal(0, 0.3, 500)).round(1)
    table = pd.DataFrame({"months": months, "height": height, "x": rng.normal(size=500)})
    assert not asked(tmp_path, table)


def test_a_few_peoples_salaries_are_not_taken_for_codes(tmp_path):
    table = panel(15, 20).drop(columns="pidp")
    assert "ids='pay'" in asked(tmp_path, table)
    assert not asked(tmp_path, table.assign(pay=table.pay.rank(method="dense") * 5000))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("people", "each", "columns", "jitter"),
    [(150, 2, 2, 0.02), (150, 2, 3, 0.03), (60, 7, 4, 0.1), (45, 12, 6, 0.2), (100, 3, 6, 0.2)],
)
def test_loose_readings_are_counted_or_get_a_question(
    tmp_path, people, each, columns, jitter, seed
):
    rng = np.random.default_rng(seed)
    true = rng.normal(size=(people, columns)).repeat(each, axis=0)
    table = pd.DataFrame(true + jitter * rng.normal(size=true.shape)).add_prefix("x")
    table = table.sample(frac=1, random_state=seed)
    assert "bunches" in asked(tmp_path, table) or count_people(table).max() < 1.1 * people
    assert not asked(tmp_path, table, one_row_each=True)
    assert not asked(tmp_path, table.assign(patient_id=table.index // each))
    assert not asked(tmp_path, table.apply(rng.permutation))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("people", "each", "columns", "jitter"), [(45, 12, 2, 0.2), (150, 2, 2, 0.1), (60, 7, 4, 0.35)]
)
def test_looser_readings_get_a_question_if_filed_together(
    tmp_path, people, each, columns, jitter, seed
):
    rng = np.random.default_rng(seed)
    true = rng.normal(size=(people, columns)).repeat(each, axis=0)
    table = pd.DataFrame(true + jitter * rng.normal(size=true.shape)).add_prefix("x")
    assert "bunches" in asked(tmp_path, table)


@pytest.mark.parametrize("seed", range(3))
def test_a_sorted_file_gets_no_question(tmp_path, seed):
    blobs = pd.DataFrame(make_blobs(900, 2, centers=9, shuffle=False, random_state=seed)[0])
    for table in (blobs, blobs.sort_values(0), blobs.round(1).sort_values([0, 1])):
        assert not asked(tmp_path, table.add_prefix("x"))


def test_tight_readings_in_uneven_numbers_need_no_question(tmp_path):
    counts = np.random.default_rng(0).geometric(0.25, 200)
    table = pd.concat(readings(1, count, 4, 0.001, seed) for seed, count in enumerate(counts))
    assert not asked(tmp_path, table.add_prefix("x"))


def test_an_optional_address_does_not_make_one_person_of_the_rest(tmp_path):
    table = panel(100, 1).drop(columns="pidp")
    table.loc[::2, "email"] = [f"p{i}@example.org" for i in range(50)]
    table.to_csv(tmp_path / "in.csv", index=False)
    assert identify_people(inspect_table(tmp_path / "in.csv")).max() >= 98


def test_columns_that_restate_a_measurement_get_no_question(tmp_path):
    rng = np.random.default_rng(0)
    age, debt = rng.integers(18, 80, 400), rng.lognormal(8, 1, 400) * (rng.random(400) < 0.3)
    columns = {"age": age, "squared": age**2, "old": age // 65, "debt": debt.round()}
    columns |= {"interest": (debt * rng.random(400)).round(), "height": rng.normal(170, 9, 400)}
    pd.DataFrame(columns).to_csv(tmp_path / "in.csv", index=False)
    assert identify_people(inspect_table(tmp_path / "in.csv")).max() + 1 > 380


@pytest.mark.parametrize("jitter", [0, 0.001, 0.005])
@pytest.mark.parametrize(("people", "each", "columns"), [(45, 12, 2), (70, 40, 3), (100, 3, 5)])
def test_repeated_readings_are_one_person(people, each, columns, jitter):
    table = readings(people, each, columns, jitter)
    for view in (table, table.assign(visit=np.tile(np.arange(each), people))):
        assert 0.75 * people <= count_people(view).max() + 1 <= 1.02 * people


def test_two_people_many_times_over():
    assert count_people(readings(2, 50, 5, 0)).max() == 1


def test_one_person_with_many_readings_among_others():
    table = pd.concat([readings(300, 1, 4, 0), readings(1, 40, 4, 0.002, seed=1)])
    people = count_people(table)
    assert len(set(people[300:])) == 1 and people.max() == 300


@pytest.mark.parametrize("seed", range(3))
def test_people_who_are_merely_alike_stay_apart(seed):
    rng = np.random.default_rng(seed)
    trait, x = rng.normal(size=(600, 1)), rng.random((600, 2))
    tables = [
        *((3 + trait + rng.normal(size=(600, p))).round().clip(1, 5) for p in (2, 4, 8)),
        (rng.lognormal(size=(600, 3)) * (trait > 0.5)).round(2),
        np.c_[x, x.sum(axis=1)],
        (x[:, :1] * 35).round() * [1, 15],
        rng.normal(size=(600, 1)).round(1),
        make_blobs(600, 3, centers=4, cluster_std=0.3, random_state=seed)[0],
        load_dataset("wine"),
    ]
    assert all(count_people(pd.DataFrame(X)).max() + 1 >= 0.99 * len(X) for X in tables)
    assert not any(comes_in_bunches(pd.DataFrame(X), np.arange(len(X))) for X in tables)


def test_rows_without_an_identifier_are_one_person():
    ids = ["a", None, " ", "b", "a ", np.nan]
    assert count_people(pd.DataFrame({"x": range(6)}), ids).tolist() == [0, 1, 1, 2, 0, 1]
