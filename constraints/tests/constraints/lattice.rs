//! The steps of a puzzle whose answer is a lattice of edges.

use std::fmt;

use gridseek::grid::{Grid, Pos, Reader};
use gridseek::{Error, Puzzle, Violation};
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
        f.write_str("tour")
    }
}

fn captions(tour: Tour) -> Vec<String> {
    let mut captions = Vec::new();
    Logic(tour).draw_steps(&mut |picture| captions.push(picture.caption));
    captions
}

#[test]
fn steps_name_the_boards_cells_and_end_with_the_checker() {
    let steps = captions(Tour(Ok(())));
    let step = "the edge from r1c3 to r2c3 is drawn, since the loop visits it (see r1c3)";
    assert!(steps.iter().any(|it| it.ends_with(step)) && steps[8] == "Solved", "{steps:?}");
    assert!(captions(Tour(Err(Violation::new("no"))))[8].starts_with("The checker rejects"));
}
