from dataclasses import asdict

import pytest

from knowledge.reading import formats
from knowledge.tables import engine
from tests.support import samples

TOTALS = "SELECT sum(amount), count(*), min(day) FROM t WHERE item = 'heat'"


def tables(source):
    suffix, data = (".csv", source.encode()) if isinstance(source, str) else (".xlsx", source)
    return formats.read(suffix, data).tables


def run(source, sql):
    [table] = tables(source)
    given = {"name": "t", "columns": list(map(asdict, table.columns)), "values": table.values}
    return engine.run(sql, [given])


def answer(source, sql):
    return run(source, sql)["rows"].splitlines()[1:]


@pytest.mark.parametrize(
    "source",
    [
        "day,item,amount\n2024-03-01,heat,1250.50\n2024-03-20,water,7\n2024-04-02,heat,-50.25\n",
        "Day;Item;Amount\n01.03.2024;Heat;1.250,50 €\n20.03.2024;water;7 €\n2.4.24;heat;-50,25 €",
        "sep=;\nday;item;amount\n1/3/2024;heat;1\xa0250,50\n20/3/2024;water;7\n2/4/2024;heat;50,25-",
        'day,item,amount\n3/1/24,heat,"$1,250.50"\n3/20/24,water,n/a\n4/2/24,heat,($50.25)\n',
        "day\titem\tamount\n1 mars 2024\theat\tCHF 1'250.50\n\nApril 2, 2024\theat\t−50.25\n",
        "Costs, 2024\nAccount,881\n\nday,item,amount\n2024-03-01,heat,1250.50\n"
        "day,item,amount\n2024-04-02, heat ,-50.25\n,Total,1200.25\n\nPrinted on Monday\n",
        "day,item,amount\n,,(EUR)\n2024-03-01,heat,１２５０．５０\n2024-04-02,heat,-50.25\n",
        samples.xlsx(
            {
                "Costs": {
                    1: ["Costs"],
                    3: ["", "day", "item", "amount"],
                    4: ["", (45352, "date"), "heat", (1250.5, "red")],
                    5: ["", (45384, "date"), "heat", "-50,25"],
                }
            }
        ),
    ],
    ids=["clean", "German", "French", "American", "Swiss", "report", "units", "workbook"],
)
def test_a_table_gives_the_same_totals_however_it_was_saved(source):
    assert answer(source, TOTALS) == ["1200.25,2,2024-03-01"]


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (["1.250", "3.400"], '"1.250" may be 1.250 or 1250'),
        (["01/02/2024", "03/04/2024"], '"01/02/2024" may be 2024-02-01 or 2024-01-02'),
        (["$5", "€6"], "it mixes $ and €"),
    ],
)
def test_an_ambiguous_column_is_named_and_cannot_be_summed(values, reason):
    source = "name;x\n" + "".join(f"a;{value}\n" for value in values)
    assert tables(source)[0].columns[1].note.endswith(reason)
    assert formats.read(".csv", source.encode()).caveats == {"ambiguous_columns": ["x"]}
    assert "error" in run(source, "SELECT sum(x) FROM t")


def test_a_row_with_too_many_cells_and_an_open_quote_are_reported():
    assert formats.read(".csv", b"a,b\nx,1\ny,2\nz,3\nv,4\nw,1,250\n").caveats == {
        "ambiguous_columns": ["column3"]
    }
    assert formats.read(".csv", b'a,b\n"open,1\ny,2\n').caveats == {"no_table": True}


def test_another_column_may_settle_the_decimal_mark():
    assert answer("n;price\n1.250;3,5\n2.000;4\n", "SELECT sum(n) FROM t") == ["3250"]


def test_a_word_among_numbers_is_named_and_not_counted_as_nothing():
    source = "name;x\na;1,5\nb;2,5\nc;soon\n"
    assert tables(source)[0].columns[1].note == 'not all numbers: "soon"'
    assert answer(source, "SELECT sum(try_cast(x AS DOUBLE)) FROM t") == ["4"]


def test_codes_keep_their_zeros_and_percentages_are_fractions():
    assert answer("code,share\n007,5%\n120,12.5%\n", "FROM t") == ["007,0.050", "120,0.125"]


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ("Esso,fuel,10\nTotal,fuel,30\nShell,fuel,5\n", "45"),
        ("Esso,fuel,10\nShell,fuel,5\nTotal,fuel,30\n", "45"),
        ("a,x,1\nb,x,2\nSubtotal x,,3\nc,y,4\nSubtotal y,,4\nGrand total,,7\n", "7"),
        ("a,x,1\nb,x,2\n,,3\n", "3"),
        ("a,x,1\nb,x,2\nc,x,3\n", "6"),
        ("Esso,2024-01-01,10\nShell,2024-01-02,20\nTotal,2024-01-03,55\n", "85"),
        ("Esso,1,10\nTotal,1,55\nShell,2,5\n", "70"),
        ("Esso,1,10\nShell,1,20\nTotal,2,55\nAvia,2,5\n", "90"),
        ("1,5,6\n2,7,8\n3,,9\n", "23"),
        ("a,x,10\nb,y,20\nTotal,All,30\n", "30"),
        ("Total,,30\na,x,10\nb,y,20\n", "30"),
        pytest.param("a,x,1\n" * 1500 + "Total x,,1500\nb,y,2\nc,y,2\nd,y,2\n", "1506", id="long"),
    ],
)
def test_rows_of_totals_do_not_count_twice_and_records_are_never_taken_for_them(rows, total):
    assert answer(f"firm,item,paid\n{rows}", "SELECT sum(paid) FROM t") == [total]


def test_a_row_that_may_be_a_total_is_named():
    [table] = tables("area,paid\nNorth,10\nTotal so far,12\nSouth,20\n")
    assert table.columns[0].note == '"Total so far" in a row, which may be a total'


def test_a_sheet_whose_cells_show_different_units_is_ambiguous():
    book = samples.xlsx({"Costs": [["name", "x"], ["a", (5, "red")], ["b", (0.5, "percent")]]})
    assert tables(book)[0].columns[1].note.endswith("it mixes $ and %")


def test_fifteen_digits_and_years_of_birth_are_kept():
    source = "born,x\n3/15/65,1234567890123.45\n3/15/30,1\n"
    assert answer(source, "SELECT year(born), x::DOUBLE FROM t") == [
        "1965,1234567890123.45",
        "2030,1",
    ]


@pytest.mark.parametrize(("year", "told"), [("30", True), ("1930", False)])
def test_the_model_is_told_when_the_century_is_a_guess(year, told):
    [table] = tables(f"born,x\n3/15/1965,1\n3/15/{year},2\n")
    assert ("1950 to 2049" in table.columns[0].note) == told


def test_an_accent_matches_however_it_was_saved():
    source = "firm,paye\u0301\nCafé,1\nCafe\u0301,2\nCafe,4\n"
    assert answer(source, "SELECT sum(payé) FROM t WHERE firm = 'café'") == ["3"]


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("a,1\nb,2\n", [["column1", "column2"]]),
        (",2023,2024\nNorth,5,6\nSouth,7,8\n", [["column1", "2023", "2024"]]),
        ("x,X,\n1,2,3\n4,5,6\n", [["x", "X 2", "column3"]]),
        ("Amount\n12,50\n3,20\n", [["Amount"]]),
        ("a,b\nx,1\n\nc,d\ny,2\n", [["a", "b"], ["c", "d"]]),
    ],
)
def test_headers_are_found(source, names):
    assert [[column.name for column in table.columns] for table in tables(source)] == names


def test_a_long_run_of_dots_is_a_cell_like_any_other():
    (table,) = tables(f"Notes\n{'. ' * 20_000}x,1\nTea,2\n")
    assert len(table.columns) == 2


class TestTheEngine:
    SOURCE = "n\n1\n2\n"

    @pytest.mark.parametrize("sql", ["DELETE FROM t", "FROM t; DROP TABLE t", "SET threads=9", ""])
    def test_it_runs_one_select_only(self, sql):
        assert run(self.SOURCE, sql) == {"error": "give exactly one SELECT statement."}

    @pytest.mark.parametrize("sql", ["FROM read_text('{}')", "FROM '{}'", "FROM glob('{}')"])
    def test_it_reads_no_file(self, tmp_path, sql):
        (path := tmp_path / "other.csv").write_text("n\n3\n")
        assert "disabled" in run(self.SOURCE, sql.format(path))["error"]

    def test_a_misspelt_column_is_an_error(self):
        assert "not found" in run(self.SOURCE, 'SELECT sum("m") FROM t')["error"]

    def test_a_long_result_says_that_it_is_cut(self):
        assert "first 1000 rows" in answer(self.SOURCE, "FROM t, range(5000)")[-1]
