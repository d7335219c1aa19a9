//! Pencil puzzles, one a module: a reader, a model, a plain checker and a picture. None holds search code.

mod kakuro;
mod nonogram;
mod nurikabe;
mod slitherlink;
mod sudoku;

pub use kakuro::Kakuro;
pub use nonogram::Nonogram;
pub use nurikabe::Nurikabe;
pub use slitherlink::Slitherlink;
pub use sudoku::Sudoku;
