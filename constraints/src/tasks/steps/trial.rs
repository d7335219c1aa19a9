//! A step by trial, and that trial's own steps.

use gridseek::Meter;
use gridseek::grid::Picture;

use super::Narrator;
use super::basis::Basis;
use super::board::Emphasis;
use super::facts::Fact;
use crate::search::{chain, failing_trials};
use crate::store::{Lit, Reason};

impl Narrator<'_> {
    /// Tells the easiest trial that fails, if any does. One on a mark comes before one on a mere cell.
    pub(super) fn tell_trial(&mut self) -> bool {
        let (failing, _) =
            failing_trials(&mut self.store, &mut Meter::unlimited()).unwrap_or_default();
        let on_mark = failing.iter().find(|trial| self.facts.is_marked(trial.lit));
        let Some(lit) = on_mark.or(failing.first()).map(|trial| trial.lit) else { return false };
        _ = self.store.choose(lit, None);
        let basis = self.basis(None);
        let failure = self.failure(&basis);
        let asides = self.unfold(lit, &basis, &failure);
        let mut emphasis = self.emphasis(&basis);
        emphasis.grounds.clear();
        self.store.go_back(0);

        let other = self.other_value(lit);
        let supposed = self.statement(self.facts.shown_by(lit), "and");
        let reason = format!("a trial fails: if {supposed}, then in the end {failure}");
        _ = self.store.values.assign(other, Reason::Choice);
        self.step(&[other], &reason, emphasis);
        for picture in asides {
            (self.show)(picture);
        }
        true
    }

    /// What is left once a trial fails. Only cells with two values are tried.
    fn other_value(&self, tried: Lit) -> Lit {
        let Some(&Fact::Value(pos, _)) = self.facts.shown_by(tried).first() else { return !tried };
        let mut values = self.store.network.cells[pos].literals();
        values.find(|&other| other != tried && self.store.values.is_open(other)).unwrap_or(!tried)
    }

    /// The pictures of the trial of `lit`, which has just failed on this `basis`.
    fn unfold(&mut self, lit: Lit, basis: &Basis, failure: &str) -> Vec<Picture> {
        let new = self.facts.shown_by(lit).to_vec();
        let opening = format!("Suppose that {}", self.statement(&new, "and"));
        let mut stages = vec![(opening, Emphasis { new, ..Emphasis::default() })];
        for next in chain(&mut self.store) {
            if next == lit || !self.facts.is_marked(next) {
                continue;
            }
            let basis = self.basis(Some(next));
            let new = self.facts.shown_by(next).to_vec();
            let statement = self.statement(&new, "and");
            let caption = format!("Then {statement}, since {}", self.reason(&basis));
            stages.push((caption, Emphasis { new, ..self.emphasis(&basis) }));
        }
        stages.push((format!("Then {failure}"), self.emphasis(basis)));

        let mut board = self.board.clone();
        let mut pictures = Vec::new();
        for (caption, emphasis) in stages {
            for &fact in &emphasis.new {
                board.add(fact);
            }
            let mut picture = board.picture(&self.facts, self.subject.draw, &emphasis);
            picture.is_aside = true;
            pictures.push(picture.caption(caption));
        }
        pictures
    }
}
