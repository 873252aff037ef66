"""The case study runs on a reader's own file when only its settings cell is changed."""

import ast
import re
import sys
from types import ModuleType

import jupytext
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from numpy.testing import assert_allclose, assert_array_equal
from pages import ROOT

CELLS = [
    cell.source
    for cell in jupytext.read(ROOT / "book/26-case-study.md").cells
    if cell.cell_type == "code"
]
SPLIT_CELL = "def make_folds"  # the first cell after the file has been understood
LOANS_CELL = "five_folds ="  # the first cell after the conclusion
EUROPEAN = {
    "sep": ";",
    "decimal": ",",
    "thousands": ".",
    "date_format": "%d.%m.%Y",
    "encoding": "cp1252",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Execute the cells, with the file's content and some settings, and return their variables."""

    def run_cells(content=None, until=LOANS_CELL, **settings):
        notebook = ModuleType("notebook")
        monkeypatch.setitem(sys.modules, "notebook", notebook)
        notebook.outputs = []
        monkeypatch.setattr("IPython.display.publish_display_data", notebook.outputs.append)
        if content is not None:
            path = tmp_path / "mine.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            settings = {"path": str(path), "target": "ill", "positive": "yes"} | settings
        for source in CELLS:
            if until and source.startswith(until):
                break
            exec(source, vars(notebook))
            if source.startswith("path = "):
                vars(notebook).update(settings)
            if source.startswith("root_n = ") and until:  # it takes most of the time
                del notebook.candidates["network"]
        return notebook

    return run_cells


def make_patients(n=150):
    rng = np.random.default_rng(0)
    dose = rng.normal(1500, 300, n).round(2)
    ward = rng.choice(["east wing", "west"], n)
    ill = dose + 200 * (ward == "west") + rng.normal(0, 150, n) > 1700
    return pd.DataFrame({"dose": dose, "ward": ward, "ill": np.where(ill, "yes", "no")})


def test_the_quoted_numbers_are_checked_only_with_the_books_settings(run):
    assert run(until="cells = ").bundled
    assert not run(until="cells = ", cost_miss=5).bundled


def test_an_untidy_file_runs_to_the_end(run, tmp_path):
    clean = make_patients().sort_values("ill", ignore_index=True)
    row = np.arange(150)
    price = r"<b>$\paid_$</b>"
    doses = [f"${v}" if i % 9 else ["?", "NA", " "][i % 7 % 3] for i, v in clean["dose"].items()]
    wards = [[v.title(), f"{v} ", v.replace(" ", "  ")][i % 3] for i, v in clean["ward"].items()]
    saved = pd.DataFrame(
        {
            " ill ": [[f" {v}", v.upper()][i % 2] for i, v in enumerate(clean["ill"])],
            "row": row + 1,
            price: doses,
            "ward": wards,
            "notes": [f"seen, by doctor {i}" for i in row],
            "born": pd.Timestamp("2000-01-01") + pd.to_timedelta(row * 37 % 101, "D"),
            "smokes": row % 3 == 0,
            "site": "A",
            "empty": "",
            "bill": clean["ill"],
        }
    )
    saved.loc[[5, 6], " ill "] = ["", "?"]
    book = run(saved.to_csv(index=False).encode("utf-8-sig"), None, positive="Yes", drop=["bill"])

    kept = clean.drop([5, 6])
    assert list(book.rows) == [price, "ward", "born", "smokes"]
    assert_array_equal(book.labels, kept["ill"] == "yes")
    assert_allclose(book.rows[price], kept["dose"].where(kept.index % 9 > 0))
    assert list(book.rows["ward"]) == list(kept["ward"])
    assert_allclose(book.rows["born"], kept.index * 37 % 101)
    assert book.scores[book.chosen].mean() < 0.8 * book.scores["baseline"].mean()
    assert not any("<b>" in output.get("text/html", "") for output in book.outputs)

    # A new file has no target, and may have a level that training never saw.
    saved.drop(columns=" ill ").head(2).assign(ward="attic").to_csv(tmp_path / "new.csv")
    risk = book.final.predict_proba(book.convert_features(book.read_text(tmp_path / "new.csv")))
    assert_allclose(risk.sum(axis=1), [1, 1])


@pytest.mark.parametrize("name", ["$", "$10-$20", "_cost", r"$\undefined{$", "a" * 30])
def test_column_and_class_names_are_drawn_literally(run, monkeypatch, name):
    drawn = []
    draw_text = RendererAgg.draw_text

    def record_text(renderer, gc, x, y, text, prop, angle, ismath=False, mtext=None):
        if not ismath:
            drawn.append(text.lstrip("\N{ZERO WIDTH SPACE}"))
        draw_text(renderer, gc, x, y, text, prop, angle, ismath, mtext)

    monkeypatch.setattr(RendererAgg, "draw_text", record_text)
    saved = make_patients().replace({"ill": {"yes": "$10-$20", "no": "_none"}})
    saved.loc[:9, ["dose", "ward"]] = np.nan
    content = saved.rename(columns={"dose": name, "ward": f"{name}b"}).to_csv(index=False)
    run(content, "class Preprocessor", positive="$10-$20")
    expected = name if len(name) <= 24 else f"{name[:23]}…"
    assert {expected, f"{expected}, transformed"} <= set(drawn)
    tick_labels = [text for text in drawn if text.startswith(expected) and text.endswith(")")]
    assert len(tick_labels) >= 2  # one for each column, even if their truncated names are equal


def test_a_new_file_with_unclear_numbers_is_refused(run, tmp_path):
    book = run(make_patients().to_csv(index=False), SPLIT_CELL)
    (tmp_path / "new.csv").write_text('dose,ward\n"1,250",west\n')
    with pytest.raises(ValueError, match=r"(?s)'1,250'.*thousands"):
        book.convert_features(book.read_text(tmp_path / "new.csv"))


def test_a_column_that_is_constant_within_a_fold_is_named(run):
    saved = pd.DataFrame({"site": ["b"] + ["a"] * 229, "ill": np.resize(["yes", "no", "no"], 230)})
    with pytest.raises(ValueError, match=r"'site'.*too few rows"):
        run(saved.to_csv(index=False))


def test_an_erratic_model_is_not_chosen_over_a_simpler_and_better_one(run):
    flag = np.isin(np.arange(400), [3, 8, 21, 30, 77]).astype(int)
    saved = pd.DataFrame({"flag": flag, "ill": np.resize(["yes", "no", "no", "no"], 400)})
    book = run(saved.to_csv(index=False))
    assert book.scores[book.chosen].mean() <= book.scores["baseline"].mean()


def test_uninformative_categories_run_to_the_end(run):
    grid = pd.MultiIndex.from_product([["a", "b"], ["u", "v"], ["+", "-", "0"], range(5)])
    saved = grid.to_frame(index=False, name=["x", "z", "ill", "copy"]).drop(columns="copy")
    book = run(saved.to_csv(index=False), positive="-", cost_false_alarm=250, cost_miss=0.5)
    assert (book.labels.sum(), len(book.labels)) == (20, 60)
    assert book.chosen == "baseline"
    assert book.saving.mean() == 0


def test_numbers_that_separate_the_classes_cause_a_warning(run):
    clean = make_patients()
    saved = pd.DataFrame({"dose": clean["dose"], "ill": (clean["ill"] == "yes") * 1.0})
    saved["treated"] = saved["ill"]
    content = saved.to_csv(index=False, sep=";", decimal=",")
    book = run(content, positive=1, read_options={"sep": ";", "decimal": ","})
    assert_allclose(book.rows["dose"], clean["dose"])
    assert "gives the answer away" in book.conclusion[-1]


def test_one_message_gives_every_option_for_a_european_file(run):
    saved = make_patients().assign(ward="Süd", born=np.resize(["02.01.2000", "01.02.2000"], 150))
    doses = saved["dose"].map(lambda x: f"{x:,.2f}".translate(str.maketrans(",.", ".,")))
    content = saved.assign(dose=doses).to_csv(sep=";", index=False).encode("cp1252")
    with pytest.raises(ValueError, match="encoding") as error:
        run(content)
    suggested = ast.literal_eval(re.search(r"\{.*\}", str(error.value))[0])
    book = run(content, SPLIT_CELL, read_options=suggested)
    assert_allclose(book.rows["dose"], saved["dose"])
    assert list(book.rows["born"][:2]) == [1, 31]


def test_the_conclusion_describes_the_readers_table(run):
    book = run(make_patients(300).to_csv(index=False), cost_miss=2)
    text = " ".join(book.conclusion)
    is_flagged = book.final.predict_proba(book.X_test)[:, 1] > 1 / 3
    assert f"{is_flagged[book.y_test == 1].mean():.0%} of the {book.y_test.sum()} positives" in text
    assert f"The chosen model is: {book.chosen}" in text
    assert "'yes' above 0.333" in text


def test_a_moderate_signal_is_detected(run):
    rng = np.random.default_rng(0)
    ill = rng.random(200) < 0.4
    saved = pd.DataFrame(rng.normal(size=(200, 3)) + np.outer(ill, [1, 0, 0]))  # the AUC is 0.76
    book = run(saved.assign(ill=np.where(ill, "yes", "no")).to_csv(index=False))
    assert book.chosen != "baseline"


def record_splits(book):
    """Return the index of the training and held-out rows of the test, outer and inner splits."""
    inner = book.X.iloc[book.folds[0][0]]
    inner_folds = book.InnerFolds().split(inner, book.y[book.folds[0][0]])
    return [
        (book.X.index, book.X_test.index),
        *((book.X.index[train], book.X.index[test]) for train, test in book.folds),
        *((inner.index[train], inner.index[test]) for train, test in inner_folds),
    ]


def test_grouped_splits_do_not_reward_recognising_a_subject(run):
    rng = np.random.default_rng(0)
    subjects = pd.DataFrame(rng.normal(size=(40, 3))).assign(ill=["yes", "no"] * 20)
    saved = subjects.sample(240, replace=True, random_state=0).reset_index(names="subject")
    book = run(saved.to_csv(index=False), group_column="subject")
    assert "subject" not in book.rows
    for train, test in record_splits(book):
        assert set(saved["subject"][train]).isdisjoint(saved["subject"][test])
    assert book.chosen == "baseline"


def test_time_ordered_splits_train_on_the_past(run):
    saved = make_patients(240)
    saved["date"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(240) * 7 % 60, "D")
    book = run(saved.to_csv(index=False), time_column="date")
    for train, test in record_splits(book):
        assert saved["date"][train].max() <= saved["date"][test].min()
    assert_array_equal(book.y_test, saved["ill"][book.X_test.index] == "yes")
    assert "the latest 60 examples" in " ".join(book.conclusion)


def test_design_effect_of_repeated_observations_is_their_count(run):
    book = run(make_patients().to_csv(index=False), "best = ")
    values = np.random.default_rng(0).normal(size=30)
    assert_allclose(book.compute_design_effect(values.repeat(4), np.arange(30).repeat(4)), 4)


def make_csv_with_column(values, **options):
    saved = make_patients().drop(columns="dose").assign(extra=np.resize(values, 150))
    return saved.to_csv(index=False, **options)


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (["1,250", "980"], {"thousands": ","}, [1250, 980]),
        (["1.250,5", "3"], {"thousands": ".", "decimal": ","}, [1250.5, 3]),
        (["1\u202f250,5", "3"], {"thousands": " ", "decimal": ","}, [1250.5, 3]),
        (["1'250.5", "3"], {"thousands": "'"}, [1250.5, 3]),
        (["12%", "-", "−3 %"], {}, [12, np.nan, -3]),
        (["99999999", "4", "5"], {"na_values": [99999999]}, [np.nan, 4, 5]),
        (["02/01/2000", "01/02/2000"], {"date_format": "%d/%m/%Y"}, [1, 31]),
        (["2 Jan 2000", "1 Feb 2000"], {"date_format": "%d %b %Y"}, [1, 31]),
        (["Unknown", "4", "5"], {"na_values": ["unknown"]}, [np.nan, 4, 5]),
        (["02134", "10001"], {"dtype": {"extra": str}}, ["02134", "10001"]),
        (["0", "1", "3+"], {}, ["0", "1", "3+"]),
    ],
)
def test_a_column_is_read_as_it_was_meant(run, values, options, expected):
    book = run(make_csv_with_column(values), SPLIT_CELL, read_options=options)
    assert_array_equal(list(book.rows["extra"][: len(expected)]), expected)


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (make_patients().to_csv(sep=";", index=False), {}, '"sep"'),
        (make_patients().to_csv(sep=";", decimal=",", index=False), {}, '"sep"'),
        (
            make_patients().to_csv(sep=";", decimal=","),
            {"read_options": {"sep": ";"}},
            'dose.*"decimal"',
        ),
        (make_csv_with_column(["1,250", "980"]), {}, 'extra.*"thousands"'),
        (make_csv_with_column([*range(30), "refused"]), {}, 'refused.*"na_values"'),
        (make_csv_with_column(["02/01/2000", "01/02/2000"]), {}, 'extra.*"date_format"'),
        (make_patients().to_csv().replace("yes", "y", 3), {}, "mean the same"),
        (make_csv_with_column(["café", "thé"]).encode("cp1252"), {}, '"encoding"'),
        (make_patients().to_csv(), {"target": "Ill"}, "target names 'Ill'.*'dose'"),
        (make_patients().to_csv(), {"drop": "wards"}, "drop names 'wards'"),
        (make_patients().to_csv(), {"drop": ["dose", "ward"]}, "No column is left"),
        (make_patients().to_csv(), {"positive": "bad"}, "'bad'.*no row has.*'yes'"),
        (make_patients().to_csv(), {"positive": ["yes", "meduim"]}, "'meduim'.*no row has"),
        (make_patients().to_csv(), {"target": "dose"}, "'dose' is a quantity.*chapter 11"),
        (make_csv_with_column(["1.5", "2"]), {"read_options": EUROPEAN | {"sep": ","}}, "numeric"),
        (make_csv_with_column(["1'250", "980"]), {}, 'extra.*"thousands"'),
        (make_patients().assign(patient_id=np.arange(150) // 3).to_csv(), {}, "set group_column"),
        (make_patients().to_csv(), {"group_column": "Ward"}, "group_column names 'Ward'"),
        (make_patients().to_csv(), {"group_column": "ward"}, "has 2 values"),
        (make_csv_with_column([*range(20), None]), {"group_column": "extra"}, "empty in 7 rows"),
        (make_patients().to_csv(), {"time_column": "ward"}, "needs a date or a number"),
        (make_patients(30).to_csv(), {}, "each class needs 20"),
        (make_patients().to_csv(), {"cost_miss": 0}, "cost_miss"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
@pytest.mark.filterwarnings("ignore::pandas.errors.ParserWarning")
def test_an_ambiguous_file_stops_with_the_setting_to_change(run, content, settings, message):
    with pytest.raises(ValueError, match=f"(?s){message}"):
        run(content, SPLIT_CELL, **settings)
