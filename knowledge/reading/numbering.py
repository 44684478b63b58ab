"""The clause numbers of OpenDocument lists that resume after an interruption."""

from collections import defaultdict

from knowledge.reading.packages import Element, attribute, local_name

START = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}start-value"


def resume(content: Element, common: Element) -> None:
    """Write its number on each item that resumes a list.

    A list that resumes at a sub-clause opens with an item that only wraps it. anydoc counts the
    wrapper as a new clause, unless both are told their numbers.
    """
    firsts = _first_numbers(common, content)
    by_id: dict[str, list[int]] = {}
    by_style: dict[str, list[int]] = {}
    for each in content.iter("{*}list"):
        parent = each.getparent()
        if parent is not None and local_name(parent) in ("list-item", "list-header"):
            continue
        style = attribute(each, "style-name")
        if continued := attribute(each, "continue-list"):
            number = by_id.get(continued, [])
        elif attribute(each, "continue-numbering") == "true":
            number = by_style.get(style, [])
        else:
            number = []
        by_id[attribute(each, "id")] = by_style[style] = number
        _count(each, number, firsts[style], level=0, resumes=bool(number))


def _count(
    items: Element, number: list[int], firsts: dict[int, int], level: int, resumes: bool
) -> None:
    """Advance `number`, which is [1, 2] at clause 1.2, and write it on the items that resume it."""
    for item in items.iterchildren("{*}list-item"):
        started = len(number) > level
        inner_lists = item.findall("{*}list")
        wraps = bool(inner_lists) and not list(item.iterchildren("{*}p", "{*}h"))
        if not (resumes and wraps and started):
            following = number[level] + 1 if started else firsts.get(level, 1)
            number[level:] = [int(item.get(START) or following)]
        if resumes:
            item.set(START, str(number[level]))
        for inner in inner_lists:
            _count(inner, number, firsts, level + 1, resumes and wraps)
        resumes = False


def _first_numbers(*parts: Element) -> defaultdict[str, dict[int, int]]:
    """For each list style, the number at which each of its levels starts."""
    firsts: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for part in parts:
        for style in part.iter("{*}list-style"):
            for rule in style.iterchildren("{*}list-level-style-number"):
                level = int(attribute(rule, "level") or 1) - 1
                firsts[attribute(style, "name")][level] = int(rule.get(START) or 1)
    return firsts
