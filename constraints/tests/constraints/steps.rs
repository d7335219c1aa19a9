//! The steps of puzzles that draw no picture of their own.

use std::fmt;

use gridseek::grid::{Grid, Pos, Reader};
use gridseek::{Error, Puzzle, Violation};
use gridseek_constraints::text::Notation;
use gridseek_constraints::{Int, Logic, Model, Pencil};

/// One loop through all of 2 x 3 cells. Its checker says what it is told to.
#[derive(Clone)]
struct Tour(Result<(), Violation>);

impl Pencil for Tour {
    const NAME: &'static str = "tour";

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        Err(reader.error("there is only one"))
    }

    fn size(&self) -> (usize, usize) {
        (3, 5)
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let edges = model.edges(2, 3);
        for pos in (0..6).map(|cell| Pos::new(cell / 3, cell % 3)) {
            model.clue(pos, "the loop visits it");
            model.count(edges.at(pos), 2..=2);
        }
        model.single_loop(&edges);
        edges.lattice().map(|&edge| edge.into())
    }

    fn check(&self, _: &Grid<u8>) -> Result<(), Violation> {
        self.0.clone()
    }
}

impl fmt::Display for Tour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("2 3\n- - -\n- - -\n")
    }
}

fn captions(puzzle: impl Pencil) -> Vec<String> {
    let mut captions = Vec::new();
    Logic(puzzle).draw_steps(None, &mut |picture| captions.push(picture.caption)).unwrap();
    captions
}

#[test]
fn steps_name_the_boards_cells_and_end_with_the_checker() {
    let steps = captions(Tour(Ok(())));
    let first = "Step 1: the edge from r1c1 to r1c2 and the edge from r1c1 to r2c1 are drawn, \
                 since the loop visits it";
    assert!(steps[1] == first && steps[6] == "Solved", "{steps:?}");
    assert!(captions(Tour(Err(Violation::new("no"))))[6].starts_with("The checker rejects"));
}

#[test]
fn a_puzzle_without_a_picture_shows_its_edges() {
    let mut pictures = Vec::new();
    Logic(Tour(Ok(()))).draw_steps(None, &mut |picture| pictures.push(picture)).unwrap();
    assert_eq!(pictures[6].links.len(), 6);
}

/// Two cells that are one integer, and a third that must differ from it and be 1.
#[derive(Clone)]
struct Twins;

impl Pencil for Twins {
    const NAME: &'static str = "twins";
    const NOTATION: Notation = Notation::Numbers;

    fn parse(reader: &mut Reader) -> Result<Self, Error> {
        Err(reader.error("there is only one"))
    }

    fn size(&self) -> (usize, usize) {
        (1, 3)
    }

    fn rules(&self, model: &mut Model) -> Grid<Int> {
        let twin = model.integer(1..=2);
        model.rule("the last cell differs");
        model.all_different([twin, Int::constant(1)]);
        Grid::new(1, 3, vec![twin, twin, Int::constant(1)])
    }

    fn check(&self, answer: &Grid<u8>) -> Result<(), Violation> {
        if answer.cells() == [2, 2, 1] { Ok(()) } else { Err(Violation::new("no")) }
    }
}

impl fmt::Display for Twins {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("twins")
    }
}

#[test]
fn one_step_fills_all_cells_of_an_integer() {
    let steps = captions(Twins);
    assert!(
        steps[1].starts_with("Step 1: r1c1 and r1c2 are 2") && steps[2] == "Solved",
        "{steps:?}"
    );
}
