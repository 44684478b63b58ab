import pytest

from chat.context import summaries
from chat.context.summaries import digest, omissions, sentences
from tests.support.histories import prose


def test_rules_and_details_outlast_small_talk():
    texts = [prose(20, n) for n in range(60)]
    texts[7] += " Never book a night ferry."
    texts[21] += " The booking code for Stavanger is QX-4471."
    quotes = [quote for depth, text in enumerate(texts) for quote in digest.quotes(depth, text)]

    summary = summaries.render(digest.choose(quotes, 120))

    assert "“Never book a night ferry.”" in summary.text
    assert "“The booking code for Stavanger is QX-4471.”" in summary.text
    assert summary.tokens <= 120


@pytest.mark.parametrize(
    ("sentence", "details"),
    [
        ("We leave from North Harbour on 2027-05-04.", ["North Harbour", "2027-05-04"]),
        ("It fails with ERR_4012 in loadConfig.", ["ERR_4012", "loadConfig"]),
        ("The budget is €1,250, or 15% more.", ["€1,250", "15%"]),
        ("预算是4200元。", ["4200"]),
        ("Nothing special here.", []),
    ],
)
def test_details(sentence, details):
    assert sentences.details(sentence) == details


def test_a_detail_counts_as_kept_only_as_a_whole_word():
    found = omissions.find([(0, "The fare is 40. The cabin is 140.")], "The cabin is 140")
    assert [(each.sentence, each.details) for each in found] == [("The fare is 40.", ["40"])]


def test_a_detail_is_found_in_a_summary_written_without_spaces():
    found = omissions.find([(0, "预算是4200元，舱位是17号。")], "用户的预算为4200元")
    assert [each.details for each in found] == [["17"]]
