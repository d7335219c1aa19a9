//! The grid reader, as a plugin calls it.

use gridseek::grid::{Grid, Reader};
use gridseek_constraints::text;

fn clues(text: &str) -> Result<Grid<Option<u8>>, String> {
    let grid = text::read_grid(&mut Reader::new(text.as_bytes()), 0);
    let clues = grid.and_then(|grid| grid.clues(|word| word.number("a clue", 1..=9)));
    clues.map_err(|error| error.to_string())
}

#[test]
fn each_layout_gives_the_same_grid() {
    let expected =
        Grid::new(3, 3, vec![Some(1), None, None, None, Some(7), None, None, None, Some(2)]);
    for layout in [
        "3 3\n1 - -\n- 7 -\n- - 2\n",
        "1 . .\n. 7 .\n. . 2",
        "1..\n.7.\n..2\n",
        "100\n070\n002\n",
        "1,,\n,7,\n,,2\n",
        "1\t\t\n\t7\t\n\t\t2\n",
        "[[1, 0, 0], [0, 7, 0], [0, 0, 2]]",
        "+---+---+---+\n| 1 |   |   |\n+---+---+---+\n|   | 7 |   |\n+---+---+---+\n|   |   | 2 |\n+---+---+---+\n",
    ] {
        assert_eq!(clues(layout).as_ref(), Ok(&expected), "{layout}");
    }
}

#[test]
fn a_grid_that_belies_its_size_line_is_refused() {
    for layout in ["3 3\n1 - -\n- 7 -\n", "3 3\n1 - -\n- 7\n- - 2\n"] {
        assert!(clues(layout).is_err(), "{layout}");
    }
}

#[test]
fn a_second_grid_follows_the_first() {
    for layout in ["2 3\n1 - -\n- - 2\na a b\na b b\n", "1..\n..2\n\naab\nabb\n"] {
        let [clues, regions] = text::read_grids(&mut Reader::new(layout.as_bytes()), 0).unwrap();
        let clues = clues.clues(|word| word.number::<u8>("a clue", 1..=9)).unwrap();
        let regions = regions.cells(|word| Ok(word.text.clone())).unwrap();
        assert_eq!(clues.cells(), [Some(1), None, None, None, None, Some(2)], "{layout}");
        assert_eq!(regions.cells().concat(), "aababb", "{layout}");
    }
}
