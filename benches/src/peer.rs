//! The fifteen puzzle for the `pathfinding` crate's IDA*, modelled as well as its interface allows:
//! a packed board, the distance updated for each move, no move straight back, and no allocation
//! of ours.

use std::hash::{Hash, Hasher};

use crate::hand_written::{DISTANCES, distance, neighbours};

#[derive(Clone, Copy)]
struct Node {
    /// Four bits a cell.
    tiles: u64,
    blank: u8,
    previous: u8,
    distance: i32,
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.tiles.hash(hasher);
    }
}

/// The length of the shortest answer, and the nodes generated.
pub fn solve(tiles: [u8; 16]) -> Option<(i32, u64)> {
    let blank = tiles.iter().position(|&tile| tile == 0)? as u8;
    let packed = tiles.iter().rev().fold(0, |packed, &tile| packed << 4 | u64::from(tile));
    let root = Node { tiles: packed, blank, previous: blank, distance: distance(&tiles) };
    let nodes = std::cell::Cell::new(1);
    let successors = |&node: &Node| {
        let blank = usize::from(node.blank);
        let nodes = &nodes;
        neighbours(blank).filter(move |&from| from != usize::from(node.previous)).map(move |from| {
            nodes.set(nodes.get() + 1);
            let tile = node.tiles >> (4 * from) & 15;
            let distances = &DISTANCES[tile as usize];
            let tiles = node.tiles ^ tile << (4 * from) ^ tile << (4 * blank);
            let distance = node.distance + i32::from(distances[blank] - distances[from]);
            (Node { tiles, blank: from as u8, previous: node.blank, distance }, 1)
        })
    };
    let (_, length) = pathfinding::prelude::idastar(
        &root,
        successors,
        |node| node.distance,
        |node| node.distance == 0,
    )?;
    Some((length, nodes.get()))
}
