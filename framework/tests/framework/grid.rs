//! The grid and the reader.

use std::io::{self, Read};

use gridseek::Error;
use gridseek::grid::{Grid, Pos, Reader};

fn grid(rows: &[&str]) -> Grid<Option<char>> {
    let cells = rows.concat().chars().map(|cell| (cell != '.').then_some(cell)).collect();
    Grid::new(rows.len(), rows[0].len(), cells)
}

#[test]
fn cells_fall_straight_down() {
    let mut board = grid(&["ab.", "..c", "d.."]);
    board.fall();
    assert_eq!(board, grid(&["...", "a..", "dbc"]));

    let mut board = grid(&["a.", "b.", "ce", "df"]);
    board.remove(&[Pos::new(3, 0), Pos::new(2, 1), Pos::new(1, 0)]);
    assert_eq!(board, grid(&["..", "..", "a.", "cf"]));
}

#[test]
fn groups_and_neighbours_join_by_sides_only() {
    let board = grid(&["aab", "bab", "aba"]);
    assert_eq!(board.group(Pos::new(0, 0)), [Pos::new(0, 0), Pos::new(0, 1), Pos::new(1, 1)]);
    assert_eq!(Vec::from_iter(board.neighbours(Pos::new(0, 2))), [Pos::new(0, 1), Pos::new(1, 2)]);
}

/// Reads a size and a square of digits.
fn square(text: impl Read) -> Result<Vec<u8>, Error> {
    let mut reader = Reader::new(text);
    let side = reader.number("the side", 1..=9)?;
    let digits = reader.digits(side, side)?;
    if reader.at_end()? { Ok(digits) } else { Err(reader.error("more follows")) }
}

fn complaint(text: impl Read) -> String {
    square(text).unwrap_err().to_string()
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        "\u{feff}2\r\n1 0\r\n3 4\r\n".encode_utf16().flat_map(order).collect()
    };
    let texts = [
        "2\n1 0\n3 4\n",
        "2\r\n1 0\r\n3 4\r\n\u{1a}",
        "2\r1 0\r3 4",
        "\u{feff}2\n1\t0\n3,4;\n",
        "\n\n 2 \n\n1\u{a0}0  \n3\u{3000}4\n\n",
        "2 1\n0 3\n4",
        "2,,\n1,0,\n3,4,\n,,\n",
        "2\n10\n34\n",
        "2\n103\n4\n",
        "２\n１，０\n３ ４\n",
        "Sample input 1:\n```text\n2\n1 0\n3 4\n```\n",
        "输入样例 #1\n2 # the side\n# a comment: 7 7\n1 0#\n3 4\n",
        "```2\n1 0\n3 4\n````\n",
        "### Input\n**Sample Input 2**\n2\n1 0\n3 4\n",
    ];
    let others =
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), b"# caf\xe9\n2\n1 0\n3 4".to_vec()];
    for text in texts.map(Vec::from).into_iter().chain(others) {
        assert_eq!(
            square(&text[..]).unwrap(),
            [1, 0, 3, 4],
            "{:?}",
            String::from_utf8_lossy(&text)
        );
    }
}

#[test]
fn errors_give_the_line_the_column_and_the_cause() {
    for (text, expected) in [
        ("", "line 1, column 1: there is no data (the text is empty); expected the side"),
        (
            "2\r\n1 0\r\n3\r\n",
            "line 3, column 1: too few values: the text ends here, before the digit in row 2, column 2",
        ),
        (
            "2\r1 0\r3 x",
            "line 3, column 3: expected the digit in row 2, column 2 of 2 x 2, found `x`",
        ),
        ("12\n", "line 1, column 1: the side must be from 1 to 9, not 12"),
        ("99999999999999999999999", "line 1, column 1: the side must be from 1 to 9, not 9999"),
        (
            "2\n1 10\n3",
            "line 2, column 3: the digit in row 1, column 2 of 2 x 2 must be from 0 to 9, not 10",
        ),
        ("2\n10 3\n4", "line 2, column 4: expected the digit"),
        (
            "2\n1 -1\n3 4",
            "line 2, column 3: the digit in row 1, column 2 of 2 x 2 must be from 0 to 9, not -1",
        ),
        ("2.0\n", "line 1, column 1: expected the side, found `2.0`"),
        ("2\0\n\0", "line 1, column 2: this is not text"),
        ("2\n1 0\u{1a}\n3 4", "line 3, column 1: there is text after a Ctrl-Z"),
        ("side: 2\n1 0\n3 4", "line 1, column 1: expected the side, found `side:`"),
        ("Timed out\n", "line 1, column 1: expected the side, found `Timed`"),
        ("oops 2 1\n1 0", "line 1, column 1: expected the side, found `oops`"),
        ("side=2\n1\n1", "line 1, column 1: expected the side, found `side=2`"),
        ("Input:2 1\n1\n1", "line 1, column 1: expected the side, found `Input:2`"),
        ("2\n1,,0\n3,4", "line 2, column 4: an empty field comes before this value"),
        ("2\n,1,0\n3,4", "line 2, column 2: an empty field comes before this value"),
        ("2\nRows:\n1 0\n3 4", "line 2, column 1: expected the digit"),
    ] {
        let complaint = complaint(text.as_bytes());
        assert!(complaint.starts_with(expected), "{text:?}: {complaint}");
    }
}

#[test]
fn digits_in_the_shape_of_the_transposed_board_are_refused() {
    let read = |text: &str, rows, columns| Reader::new(text.as_bytes()).digits(rows, columns);
    for text in ["1 2\n3 4\n5 6\n", "12\n34\n56"] {
        let complaint = read(text, 2, 3).unwrap_err().to_string();
        assert!(
            complaint.ends_with("expected 2 rows of 3 digits, found 3 rows of 2"),
            "{complaint}"
        );
        assert_eq!(read(text, 3, 2).unwrap(), [1, 2, 3, 4, 5, 6]);
    }
    for (text, rows) in [("1 2 3 4\n5 6", 2), ("1234\n56", 2), ("1\n2\n3\n4\n5\n6", 1)] {
        assert_eq!(read(text, rows, 6 / rows).unwrap(), [1, 2, 3, 4, 5, 6]);
    }
}

#[test]
fn endless_input_is_refused() {
    for (byte, cause) in [(b'\n', "no data in over"), (b'7', "a line of over"), (0, "not text")] {
        assert!(complaint(io::repeat(byte)).contains(cause), "{byte}");
    }
}

#[test]
fn a_board_may_use_hashes_as_walls() {
    let mut reader = Reader::new("2\n#.#\n".as_bytes());
    reader.comment_mark(';');
    assert_eq!(reader.number("the rows", 0..=9).unwrap(), 2);
    assert_eq!(reader.word("a row").unwrap().text, "#.#");
}

#[test]
fn a_byte_of_another_encoding_is_named() {
    assert!(complaint(&b"2\n1\xa00\n3 4"[..]).ends_with("found `1<a byte that is not UTF-8>0`"));
}

#[test]
fn a_line_comes_just_as_it_stands() {
    let mut reader = Reader::new("2\r\n # a;b \r\n\r\n7 left over".as_bytes());
    assert_eq!(reader.number("the rows", 0..=9).unwrap(), 2);
    assert_eq!(reader.line().unwrap().unwrap().text, " # a;b ");
    assert_eq!(reader.line().unwrap().unwrap().number, 3);
    assert_eq!(reader.word("a word").unwrap().text, "7");
    assert_eq!(reader.line().unwrap().unwrap().text, " left over");
    assert_eq!(reader.line().unwrap(), None);
}

#[test]
fn a_grid_of_characters_keeps_its_spaces_and_finds_its_title() {
    for (text, cells, rows, title) in [
        ("; ###\n; One\n\n ##\n#\u{a0}.# ; note\n\n; x\n###\n", " ## # .#", 2, "One"),
        ("; x\n###\nTitle: Two\nBy me\n\n#", "###", 1, "Two"),
        ("#\t#\n; Three\n", "#       #", 1, "Three"),
    ] {
        let mut reader = Reader::new(text.as_bytes());
        reader.comment_mark(';');
        let grid = reader.character_grid(|line| line.contains('#')).unwrap();
        assert_eq!((String::from_iter(grid.cells()).as_str(), grid.rows()), (cells, rows));
        assert_eq!(reader.title(), Some(title));
    }
}
