//! One thread of a search: its limits, and the answers that it hands in. How it plays moves is in
//! `node`, how it judges them in `judge`, and what it may conclude in `proof`.

use super::members::Gate;
use super::precedence::{Precedence, Ranks};
use super::window::Window;
use super::{Line, Run, Split};
use crate::model::{Claim, Context, MAX_PRUNERS, Merit, Meter, Model, MoveOf, NO_MERIT};
use crate::model::{Score, State, Stop};
use crate::rng::Rng;
use crate::sync::lock;

/// One thread of a search. An engine plays and judges every move through it.
// Aligned so that no two threads' counters share a cache line.
#[repr(align(128))]
pub struct Worker<'a, M: Model> {
    pub(super) run: &'a Run<'a, M>,
    pub(super) model: &'a M,
    pub(super) context: Context<<M::State as State>::Scratch>,
    pub(super) window: Window,
    pub(super) role: Role,
    /// The pruners that are on, a bit each, and the cuts by each.
    pub(super) pruners: u8,
    pub(super) cuts: [u64; MAX_PRUNERS],
    pub(super) is_recording: bool,
    /// If it is a portfolio's member, where it waits for its turns.
    pub(super) gate: Option<Gate>,
    /// The revision of the best answer that the window reflects.
    revision: u64,
    /// Whether the observer may have yet to hear of this thread's last answer.
    has_news: bool,
    /// The node count at which the last attempt began.
    attempted_at: Option<u64>,
}

/// How the engine at work uses a worker. Each turn has its own.
#[derive(Clone, Default)]
pub(super) struct Role {
    pub engine: &'static str,
    /// Whether the engine merges states, and so must hide the previous move from pruners.
    pub is_merging: bool,
    pub keeps_worse_lines: bool,
    pub is_backward: bool,
    /// The merit of the best answer that it has offered.
    pub best: Option<Merit>,
    /// Where its stretch of the order begins, if it follows an order that matters.
    pub place: Option<Ranks>,
    pub precedence: Precedence,
}

impl<'a, M: Model> Worker<'a, M> {
    pub(super) fn new(run: &'a Run<'a, M>, meter: Meter, seed: u64) -> Self {
        Worker {
            run,
            model: run.model,
            context: Context::new(Rng::new(seed), meter),
            window: Window::new(run.model.length().most(), None),
            role: Role::default(),
            pruners: run.pruners,
            cuts: [0; MAX_PRUNERS],
            is_recording: run.recorder.is_some(),
            gate: None,
            revision: 0,
            has_news: false,
            attempted_at: None,
        }
    }

    /// The problem.
    #[inline(always)]
    pub fn model(&self) -> &'a M {
        self.model
    }

    /// This thread's random numbers.
    #[inline(always)]
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.context.rng
    }

    /// This thread's meter, to report slow work or set an alarm.
    #[inline(always)]
    pub fn meter(&mut self) -> &mut Meter {
        &mut self.context.meter
    }

    /// Whether the search goes on. Ask for every node: it costs a comparison, and now and then it
    /// looks at the limits and at the other threads' answers.
    #[inline(always)]
    pub fn running(&mut self) -> bool {
        !self.context.meter.is_due() || self.look()
    }

    #[cold]
    pub(super) fn look(&mut self) -> bool {
        self.pause_if_due();
        let account = self.run.account;
        self.has_news = self.has_news && !account.incumbent.publish(&account.budget);
        self.catch_up();
        self.context.meter.look()
    }

    /// Makes `running` say so at once, if the account has just ended the search.
    pub(super) fn notice_end(&mut self) {
        if self.run.account.budget.stop().is_some() {
            self.context.meter.look();
        }
    }

    /// Says whether an engine that tries again and again may do so once more. An attempt in which
    /// every move was skipped counts as a node, or a node limit would never come.
    pub fn begin_attempt(&mut self) -> bool {
        let meter = &mut self.context.meter;
        if self.attempted_at == Some(meter.nodes()) {
            meter.count_node();
        }
        self.attempted_at = Some(meter.nodes());
        self.look()
    }

    /// A number in a schedule, such as the nodes before a helper's turn. It is `count` itself, but
    /// the conformance kit makes it small and random, so that tiny problems reach all of an engine.
    pub fn scaled(&mut self, count: u64) -> u64 {
        if !self.run.is_test {
            return count;
        }
        let most = 2 << self.rng().below(5);
        1 + self.rng().below(most) as u64
    }

    /// An empty claim on the memory limit, to grow with what it pays for.
    pub fn claim(&self) -> Claim {
        self.context.meter.budget.memory.claim()
    }

    /// Stops the engine on every thread, without a proof.
    #[cold]
    pub fn stop(&mut self, reason: Stop) {
        self.context.meter.halt(reason);
    }

    /// Hands in the answer that `line` leads to. From then on only better ones are looked for.
    pub fn offer(&mut self, score: Score, line: impl FnOnce() -> Line<MoveOf<M>>) {
        let (account, merit) = (self.run.account, self.model.goal().merit(score));
        let best = account.incumbent.merit();
        self.role.best = self.role.best.max(Some(merit));
        if merit > best || merit == best && self.role.place.is_some() {
            self.context.meter.report();
            account.offer(
                score,
                Some(self.forward(line())),
                self.role.engine,
                self.role.place.as_ref(),
            );
            self.has_news = true;
        }
        self.catch_up();
        self.notice_end();
    }

    /// The answer that a line of this worker amounts to.
    fn forward(&self, line: Line<MoveOf<M>>) -> Line<MoveOf<M>> {
        let forward = self.run.model;
        let Some((_, unwind)) = forward.backward().filter(|_| self.role.is_backward) else {
            return line;
        };
        let moves = Vec::from_iter(line.moves().into_iter().cloned());
        unwind(forward.rules(), &forward.problem().root, &moves).into_iter().collect()
    }

    /// The part of the tree that this search is to cover, if not all.
    pub fn split(&self) -> Option<Split> {
        self.run.split
    }

    /// The merit of the best answer of any thread or engine so far.
    pub fn best(&self) -> Option<Merit> {
        Some(self.run.account.incumbent.merit()).filter(|&best| best != NO_MERIT)
    }

    /// The moves of that answer; none if they are unknown, or if this worker goes backward.
    pub fn best_line(&self) -> Line<MoveOf<M>> {
        self.run
            .account
            .incumbent
            .answer()
            .filter(|_| !self.role.is_backward)
            .and_then(|best| best.line)
            .unwrap_or_default()
    }

    /// Learns of the other threads' answers now, without a look at the limits.
    #[inline]
    pub fn catch_up(&mut self) {
        let incumbent = &self.run.account.incumbent;
        if incumbent.revision() != self.revision && !self.role.keeps_worse_lines {
            self.revision = incumbent.revision();
            self.window.floor = self.window.floor.max(incumbent.floor(self.role.place.as_ref()));
        }
    }

    /// Declares that from here on this thread tries moves in their listed order, skips lines that
    /// repeat an exact key, and starts at the line with these `ranks` among its siblings (none for
    /// the root). Only such a search can prove an answer first.
    pub fn follow_order_from(&mut self, ranks: &[u32]) {
        if self.model.goal().is_ordered() {
            let place = self.role.place.insert(ranks.into());
            lock(&self.run.stamps).begin_stretch(&mut self.role.precedence, place);
            self.reset_floor();
        }
    }

    /// Sets the floor anew, from the threshold and the best answer.
    pub(super) fn reset_floor(&mut self) {
        self.window.reset_floor();
        self.revision = 0;
        self.catch_up();
    }
}
