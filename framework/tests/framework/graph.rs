//! The recorded search graph.

use crate::toys::{Maze, engines_for, lattice, walk};
use gridseek::{Engine, Goal, Length, Search, Stop};

fn count(dot: &str, text: &str) -> usize {
    dot.lines().filter(|line| line.contains(text)).count()
}

#[test]
fn transpositions_are_merged() {
    let (outcome, graph) =
        Search::new(Engine::Dfs).record(&lattice(3, 1, Goal::Any, false), 100).unwrap();
    let dot = graph.to_dot(usize::to_string);
    // A cube, whose tree has 1 + 3 + 6 + 6 nodes.
    assert_eq!((outcome.stats.nodes, count(&dot, "shape"), count(&dot, "->")), (16, 8, 12));
}

#[test]
fn a_full_graph_ends_the_search() {
    for engine in engines_for(Goal::Any) {
        let (outcome, graph) =
            Search::new(engine).record(&lattice(9, 9, Goal::Any, false), 50).unwrap();
        assert_eq!(
            (outcome.stop, count(&graph.to_dot(usize::to_string), "shape")),
            (Stop::Nodes, 50),
            "{engine}"
        );
    }
}

#[test]
fn cuts_are_named_the_answer_is_marked_and_labels_stay_text() {
    let edges = vec![(0, 3, 1), (0, 1, 1), (1, 0, 1), (1, 2, 1)];
    let problem =
        walk(Maze { edges, ends: vec![2], ..Maze::default() }, Goal::Any, Length::AtMost(2));
    let dot =
        Search::new(Engine::Dfs).record(&problem, 100).unwrap().1.to_dot(|_| r#"a"b\N&lt;"#.into());
    assert_eq!(
        [r#""no-return""#, r#"depth 1\nfar""#, "answer: 2", "penwidth"]
            .map(|text| count(&dot, text)),
        [1, 1, 1, 5]
    );
    assert_eq!(count(&dot, r#"label = "a\"b\\N&amp;lt;""#), 4);
}
