//! IDA* for the fifteen puzzle, written for that alone: the distance is updated for each move and
//! tested before the move is made, neighbours come from a table, and nothing is allocated.

/// For each cell, its neighbours in the order `U L R D`, and how many there are.
const NEIGHBOURS: [([u8; 4], usize); 16] = {
    let mut table = [([0; 4], 0); 16];
    let mut cell = 0;
    while cell < 16 {
        let sides = [(cell >= 4, -4), (cell % 4 > 0, -1), (cell % 4 < 3, 1), (cell < 12, 4)];
        let mut side = 0;
        while side < 4 {
            if sides[side].0 {
                table[cell].0[table[cell].1] = (cell as i8 + sides[side].1) as u8;
                table[cell].1 += 1;
            }
            side += 1;
        }
        cell += 1;
    }
    table
};

/// The distance of each tile from each cell to its home, with the blank first in the goal.
pub const DISTANCES: [[i8; 16]; 16] = {
    let mut table = [[0; 16]; 16];
    let mut index = 16usize;
    while index < 256 {
        let tile = index / 16;
        let cell = index % 16;
        table[tile][cell] = ((tile / 4).abs_diff(cell / 4) + (tile % 4).abs_diff(cell % 4)) as i8;
        index += 1;
    }
    table
};

/// The neighbours of a cell.
pub fn neighbours(cell: usize) -> impl Iterator<Item = usize> {
    let (cells, count) = &NEIGHBOURS[cell & 15];
    cells[..*count].iter().map(|&cell| usize::from(cell & 15))
}

/// The sum of the tiles' distances from home.
pub fn distance(tiles: &[u8; 16]) -> i32 {
    tiles
        .iter()
        .enumerate()
        .map(|(cell, &tile)| i32::from(DISTANCES[usize::from(tile)][cell]))
        .sum()
}

struct Solver {
    tiles: [u8; 16],
    nodes: u64,
}

impl Solver {
    /// Whether the goal lies within `moves_left` moves.
    fn search(&mut self, blank: usize, previous: usize, distance: i32, moves_left: i32) -> bool {
        for from in neighbours(blank).filter(|&from| from != previous) {
            self.nodes += 1;
            let tile = self.tiles[from];
            let distances = &DISTANCES[usize::from(tile & 15)];
            let distance = distance + i32::from(distances[blank & 15] - distances[from]);
            if distance < moves_left {
                self.tiles[blank & 15] = tile;
                if distance == 0 || self.search(from, blank, distance, moves_left - 1) {
                    return true;
                }
                self.tiles[from] = tile;
            }
        }
        false
    }
}

/// The length of the shortest answer to a solvable, unsolved board, and the nodes visited.
pub fn solve(tiles: [u8; 16]) -> (i32, u64) {
    let blank = tiles.iter().take_while(|&&tile| tile != 0).count();
    let distance = distance(&tiles);
    let mut solver = Solver { tiles, nodes: 1 };
    let mut length = distance;
    // Every move changes the distance by one, so the threshold rises by two.
    while !solver.search(blank, blank, distance, length) {
        length += 2;
    }
    (length, solver.nodes)
}
