"""What a PDF says by position and by drawing: tables, check boxes and charts."""

import pytest

from knowledge.reading import formats
from tests.support import samples
from tests.support.samples import drawn

ROTA = [["Name", "Mon", "Tue", "Wed"], ["Ada", "Late", "", "Late"], ["Bo", "", "", "Off"]]
BARRED = ["| Name | Mon | Tue | Wed |", "| Ada | Late | | Late |", "| Bo | | | Off |"]
PROSE = drawn((72, 780, "All is as agreed."))


def read(*parts, **options):
    page = b" ".join(part if isinstance(part, bytes) else f"q {part} Q".encode() for part in parts)
    reading = formats.read(".pdf", samples.pdf(page, **options))
    return reading.text.splitlines()[1:-1], reading.caveats


def cells(rows, width, height=15):
    """The text of a table. A slash starts a cell's next line."""
    return drawn(
        *(
            (72 + width * x, 700 - height * y - 11 * n, line)
            for y, row in enumerate(rows)
            for x, cell in enumerate(row)
            for n, line in enumerate(cell.split("/"))
            if line
        )
    )


def rules(width, heights, columns=4):
    """A frame around each cell of such a table."""
    tops = [711 - sum(heights[:n]) for n in range(len(heights))]
    return " ".join(
        f"{71 + width * x} {top} {width} {-height} re S"
        for top, height in zip(tops, heights, strict=True)
        for x in range(columns)
    )


def circle(x, y, r):
    k = 0.55 * r
    return (
        f"{x + r} {y} m {x + r} {y + k} {x + k} {y + r} {x} {y + r} c "
        f"{x - k} {y + r} {x - r} {y + k} {x - r} {y} c {x - r} {y - k} {x - k} {y - r} {x} {y - r}"
        f" c {x + k} {y - r} {x + r} {y - k} {x + r} {y} c"
    )


def tick(x, y):
    return f"{x + 2} {y + 5} m {x + 4} {y + 2} l {x + 8} {y + 8} l S"


class TestTables:
    def test_words_stay_under_their_columns(self):
        assert read(cells(ROTA, 80)) == (BARRED, {})

    def test_rules_part_columns_that_nearly_touch(self):
        assert read(cells(ROTA, 30), rules(30, [15] * 3)) == (BARRED, {})

    def test_a_cell_that_wraps_stays_in_its_row(self):
        rows = [ROTA[0], ["Ada", "", "Late in/room 4", ""], ROTA[2]]
        found, _ = read(cells(rows, 80, 30), rules(80, [30] * 3))
        assert found == [BARRED[0], "| Ada | | Late in room 4 | |", BARRED[2]]

    def test_rows_with_no_rule_between_them_stay_apart(self):
        found, _ = read(cells([*ROTA, ROTA[1]], 80), rules(80, [15, 30, 15]))
        assert found == [*BARRED, BARRED[1]]

    def test_each_of_two_tables_has_its_own_columns(self):
        second = [(72, "Plan"), (160, "What is included in it"), (400, "Help")]
        below = drawn(*((x, 640, text) for x, text in second), (72, 625, "Free"), (400, 625, "No"))
        assert read(cells(ROTA, 80), below)[0][-2:] == [
            "| Plan | What is included in it | Help |",
            "| Free | | No |",
        ]

    def test_a_comment_on_the_page_does_not_cost_the_bars(self):
        note = "/Subtype/Text/Contents(Fine)/Rect[20 100 40 120]"
        assert read(cells(ROTA, 80), annotations=[note])[0] == [*BARRED, "[Comment: Fine]"]

    def test_a_cell_that_holds_a_field_is_not_shown_as_empty(self):
        field = "/Subtype/Widget/FT/Tx/T(f)/V(Early)/Rect[232 682 300 695]/DA(/F 9 Tf)"
        found, _ = read(cells(ROTA, 80), rules(80, [15] * 3), annotations=[field])
        assert found == [BARRED[0], "Ada Late Early Late", BARRED[2]]

    def test_a_full_table_is_left_as_it_is(self):
        assert read(cells([ROTA[0]] * 3, 80), rules(80, [15] * 3)) == (["Name Mon Tue Wed"] * 3, {})


class TestCheckBoxes:
    LABELS = drawn((72, 700, "Pets:"), (135, 700, "Yes"), (195, 700, "No"))

    @pytest.mark.parametrize(
        "paths",
        [
            f"120 698 10 10 re S 180 698 10 10 re S {tick(180, 698)}",
            "120 698 10 10 re S 180 698 10 10 re S 180 698 m 190 708 l 180 708 m 190 698 l S",
            f"120 698 10 10 re S 180 698 10 10 re f 1 G {tick(180, 698)}",
            f"{circle(125, 703, 5)} S {circle(185, 703, 5)} S {circle(185, 703, 2.5)} f",
        ],
        ids=["tick", "cross", "filled", "radio"],
    )
    def test_a_drawn_box_shows_its_state(self, paths):
        assert read(self.LABELS, paths) == (["Pets: ☐ Yes ☒ No"], {})

    @pytest.mark.parametrize(
        "paths",
        ["120 698 10 10 re f 180 698 10 10 re f", f"{circle(125, 703, 4)} S"],
        ids=["legend", "bullet"],
    )
    def test_other_small_shapes_are_not_boxes(self, paths):
        assert read(self.LABELS, paths) == (["Pets: Yes No"], {})

    def test_the_frame_of_a_field_is_not_a_second_box(self):
        field = "/Subtype/Widget/FT/Btn/T(b)/AS/On/Rect[120 698 130 708]"
        assert read(self.LABELS, "120 698 10 10 re S", annotations=[field])[0] == ["Pets: ☒ Yes No"]


class TestDrawings:
    @pytest.mark.parametrize(
        "paths",
        [
            "100 400 40 80 re f 160 400 40 150 re f 220 400 40 30 re f",
            "100 400 m 180 480 l 260 420 l 340 500 l S",
            f"{circle(200, 400, 70)} f",
            "100 400 90 40 re S 190 420 m 292 420 l S 290 416 m 300 420 l 290 424 l f "
            "300 400 110 40 re S",
            f"{tick(300, 500)} {tick(400, 480)}",
        ],
        ids=["bars", "line", "pie", "flow", "ticks"],
    )
    def test_a_drawing_is_reported(self, paths):
        assert read(PROSE, paths) == (["All is as agreed."], {"pictures": 1})

    @pytest.mark.parametrize(
        "paths",
        [
            "72 778 m 150 778 l S 72 500 400 1 re f",
            "20 20 555 802 re S 0.9 g 72 500 400 15 re f 72 470 400 15 re f",
            f"{circle(100, 500, 22)} f 130 480 m 200 480 l 165 520 l f",
            f"{circle(400, 790, 45)} f",
            "80 400 m 400 400 l 405 400 408 403 408 408 c 408 500 l 72 500 l 72 408 l "
            "72 403 75 400 80 400 c S",
        ],
        ids=["underlines", "frame and shading", "logo", "letterhead", "rounded panel"],
    )
    def test_decoration_is_not(self, paths):
        assert read(PROSE, paths) == (["All is as agreed."], {})
