import re

import pytest

from chat.actions import conversations, files
from chat.models import ToolCall
from tests.scripted import Reply
from tests.support import samples

FIRMS, ITEMS = ["Arden", "Birch", "Cobalt"], ["heating", "water", "lifts", "garden", "locks"]
ROWS = [[f"2026-{n % 12 + 1:02}-07", FIRMS[n % 7 % 3], ITEMS[n % 5], n] for n in range(900)]
HEADER = ["Day", "Firm", "Item", "Paid"]
CSV = "".join(";".join(map(str, row)) + "\n" for row in [["Costs"], HEADER, *ROWS])
SUM = "SELECT sum(Paid) FROM costs WHERE Item = 'heating'"
HEATING = sum(row[3] for row in ROWS if row[2] == "heating")


@pytest.fixture
def costs(attach):
    files.search_instead(file := attach("Costs.csv", CSV))
    return file


@pytest.fixture
def call(ask, model):
    """Has the model call a tool, and returns the result as it was sent."""

    def call(name, /, **arguments):
        model.script(Reply(calls=[(name, arguments)]), "Done.")
        return ask("Go on").messages[-1]["content"]

    return call


def offered(request):
    return "query_tables" in str(request.body.get("tools"))


class TestTheTool:
    def test_it_is_offered_only_while_the_chat_has_a_table(self, attach, ask):
        assert not offered(ask("One"))
        file = attach("costs.csv", "a,b\nx,1\n")
        assert offered(ask("Two"))
        files.exclude(file)
        assert not offered(ask("Three"))

    @pytest.mark.usefixtures("costs")
    def test_it_sums_all_rows_of_a_table_that_the_model_was_told_about(self, call, model):
        assert call("query_tables", sql=SUM) == f"sum(Paid)\n{HEATING}"
        told = (
            '[Table "costs", 900 rows: "Day" DATE, "Firm" VARCHAR, "Item" VARCHAR, "Paid" BIGINT.]'
        )
        assert told in model.requests[0].question

    @pytest.mark.usefixtures("costs")
    @pytest.mark.parametrize("sql", ["SHOW TABLES", "SELECT Cost FROM costs"])
    def test_an_error_lists_the_columns(self, call, sql):
        assert re.match(r'(?s)Error: .*"Paid" BIGINT', call("query_tables", sql=sql))

    def test_tables_of_one_name_are_told_apart(self, attach, call):
        attach("a.csv", "n\n1\n")
        attach("a.xlsx", samples.xlsx({"S": [["n"], [20]]}))
        assert call("query_tables", sql="SELECT a.n + a_2.n AS n FROM a, a_2") == "n\n21"

    def test_it_does_not_reach_an_excluded_file_or_another_chat(self, chat, attach, call, costs):
        attach("a.csv", "n\n1\n")
        files.exclude(costs)
        files.attach(conversations.start(chat.owner), "costs.csv", CSV.encode())
        assert "does not exist" in call("query_tables", sql="FROM a, costs")

    def test_its_results_obey_exclude_and_delete(self, call, ask, costs):
        call("query_tables", sql=SUM)
        files.exclude(costs)
        assert not re.search(f'{HEATING}|Paid" BIGINT', ask("And now?").text)
        files.delete(costs)
        assert not re.search(f"{HEATING}|Paid", str(ToolCall.objects.values().get()))


class TestSearchedRows:
    @pytest.mark.usefixtures("costs")
    @pytest.mark.parametrize("month", ["in October", "en octobre"])
    def test_the_rows_asked_for_come_under_their_header_with_their_count(self, ask, month):
        sent = ask(f"What was paid to Birch {month}?").question
        wanted = [row for row in ROWS if row[1] == "Birch" and "-10-" in row[0]]
        rows = re.findall(r"(?m)^2026-.*", sent)
        assert {";".join(map(str, row)) for row in wanted} <= set(rows)
        assert f"only {len(rows)} of the table's 900 rows" in sent
        assert f"Day;Firm;Item;Paid\n{rows[0]}" in sent

    def test_a_remark_below_the_rows_can_be_found_too(self, attach, ask):
        files.search_instead(attach("Costs.csv", f"{CSV}\nAudited by Ada Voss\n"))
        assert "Ada Voss" in ask("Who audited it?").question

    @pytest.mark.usefixtures("costs")
    def test_rows_that_a_tool_finds_or_reads_have_their_header_and_count(self, call):
        for sent in (
            call("search_chat", query="heating"),
            call("read_file", name="Costs.csv", start=CSV.index("2026-05")),
        ):
            rows = re.findall(r"(?m)^2026-.*;\d+$", sent)
            [counted] = re.findall(r"only (\d+) of the table's 900 rows", sent)
            assert len(rows) - int(counted) in (0, 1)  # A page may end within a row.
            assert "Day;Firm;Item;Paid\n" in sent
