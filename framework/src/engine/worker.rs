//! One thread of a search: its limits, and the answers that it hands in. How it plays moves is in
//! `node`, how it judges them in `judge`, and what it may conclude in `proof`.

use std::sync::{Arc, Mutex};

use super::incumbent::Offer;
use super::precedence::{Precedence, Ranks, Stamps};
use super::window::Window;
use super::{Line, Run, Schedule, Threshold};
use crate::hash;
use crate::model::{Claim, Context, MAX_PRUNERS, Merit, Meter, Model, MoveOf, NO_MERIT, PrunerSet};
use crate::model::{Score, State, Stop, Turn, Way};
use crate::rng::Rng;
use crate::sync::lock;

/// One thread of a search. An engine plays and judges every move through it.
// Aligned so that no two threads' counters share a cache line.
#[repr(align(128))]
pub struct Worker<'a, M: Model> {
    pub(crate) run: &'a Run<'a, MoveOf<M>>,
    /// The problem as it was posed, and the one that this worker searches, which may be the backward one.
    posed: &'a M,
    pub(super) model: &'a M,
    pub(super) context: Context<<M::State as State>::Scratch>,
    pub(super) window: Window,
    pub(super) role: Role,
    pub(super) results: Results,
    /// The pruners that are on, and the cuts by each since the last turn.
    pub(super) pruners: PrunerSet,
    pub(super) cuts: [u64; MAX_PRUNERS],
    pub(super) is_recording: bool,
    /// The threads of this turn, and the workers for all but this one.
    pub(super) threads: usize,
    pub(super) helpers: Vec<Worker<'a, M>>,
    seed: u64,
    /// The revision of the best answer that the window reflects.
    revision: u64,
    /// Whether the observer may have yet to hear of this thread's last answer.
    has_news: bool,
    /// The nodes that are in earlier results.
    nodes_before: u64,
}

/// How one engine's search uses its workers.
#[derive(Clone)]
pub(crate) struct Role {
    pub(super) engine: &'static str,
    pub(super) way: Way,
    is_lead: bool,
    /// Whether the engine merges states, and so must hide the previous move from pruners.
    pub(super) is_merging: bool,
    keeps_worse_lines: bool,
    /// Where this thread's stretch of the order begins, if it follows an order that matters.
    pub(super) place: Option<Ranks>,
    pub(super) precedence: Precedence,
    stamps: Arc<Mutex<Stamps>>,
}

impl Role {
    pub fn new(engine: &'static str, way: Way, is_lead: bool) -> Self {
        let mut stamps = Stamps::default();
        Role {
            engine,
            way,
            is_lead,
            is_merging: false,
            keeps_worse_lines: false,
            place: None,
            precedence: stamps.begin_pass(),
            stamps: Arc::new(stamps.into()),
        }
    }
}

/// What a search has spent and reached by itself, whatever others have.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Results {
    pub nodes: u64,
    /// The merit of the best answer that it has offered.
    pub best: Merit,
    /// The lowest ceiling that it has proved.
    pub ceiling: Merit,
}

impl Results {
    pub const NONE: Results = Results { nodes: 0, best: NO_MERIT, ceiling: Merit::MAX };

    pub fn add(&mut self, more: &Results) {
        self.nodes += more.nodes;
        self.best = self.best.max(more.best);
        self.ceiling = self.ceiling.min(more.ceiling);
    }
}

impl<'a, M: Model> Worker<'a, M> {
    pub(crate) fn new(
        run: &'a Run<'a, MoveOf<M>>,
        posed: &'a M,
        role: Role,
        meter: Meter,
        seed: u64,
    ) -> Self {
        let model = match posed.backward() {
            Some((backward, _)) if role.way == Way::Backward => backward,
            _ => posed,
        };
        let mut worker = Worker {
            run,
            posed,
            model,
            context: Context::new(Rng::new(seed), meter),
            window: Window::new(model.length().most(), None),
            role,
            results: Results::NONE,
            pruners: run.common.pruners,
            cuts: [0; MAX_PRUNERS],
            is_recording: run.recorder.is_some(),
            threads: 1,
            helpers: Vec::new(),
            seed,
            revision: 0,
            has_news: false,
            nodes_before: 0,
        };
        worker.catch_up();
        worker
    }

    pub(super) fn new_helper(&self, number: usize) -> Self {
        let seed = hash::mix(self.seed, (number as u64 + 1) << 32);
        Worker::new(self.run, self.posed, self.role.clone(), self.context.meter.for_helper(), seed)
    }

    /// Makes a helper ready for a job in the `leader`'s pass and turn.
    pub(super) fn follow(&mut self, leader: &Self) {
        self.window = leader.window;
        self.role = leader.role.clone();
        self.reset_floor();
        self.begin_turn(&leader.context.meter.rest_of_turn(), 1);
    }

    pub(crate) fn begin_turn(&mut self, turn: &Turn, threads: usize) {
        self.threads = threads;
        self.context.meter.begin_turn(turn);
        self.catch_up();
    }

    /// It grows with each node of this worker or its helpers.
    pub(crate) fn nodes_of_all_threads(&self) -> u64 {
        self.context.meter.nodes() + self.results.nodes
    }

    /// Reports its nodes and cuts, and returns its results since the last call.
    pub(crate) fn take_results(&mut self) -> Results {
        self.context.meter.report();
        self.run.common.add_cuts(std::mem::take(&mut self.cuts));
        self.results.nodes += self.context.meter.nodes() - self.nodes_before;
        self.nodes_before = self.context.meter.nodes();
        std::mem::replace(&mut self.results, Results::NONE)
    }

    /// The problem.
    #[inline(always)]
    pub fn model(&self) -> &'a M {
        self.model
    }

    /// When to take the later steps of a search.
    pub fn schedule(&self) -> &'a Schedule {
        &self.run.common.schedule
    }

    /// This thread's random numbers.
    #[inline(always)]
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.context.rng
    }

    /// This thread's meter, to report slow work.
    #[inline(always)]
    pub fn meter(&mut self) -> &mut Meter {
        &mut self.context.meter
    }

    /// Whether no limit has ended the search. Ask for every node: it costs a comparison, and now and
    /// then it looks at the limits and at the other threads' answers.
    #[inline(always)]
    pub fn running(&mut self) -> bool {
        !self.context.meter.is_due() || self.look()
    }

    /// Whether it is [running](Worker::running), and the turn goes on too. Ask wherever the search can
    /// pause.
    #[inline]
    pub fn has_turn(&mut self) -> bool {
        self.catch_up();
        if !self.context.meter.may_have_to_pause() {
            return self.running();
        }
        !self.context.meter.must_pause() && self.look() && !self.context.meter.must_pause()
    }

    #[cold]
    #[inline(never)]
    pub(super) fn look(&mut self) -> bool {
        if self.has_news {
            self.has_news = !self.run.common.account.publish();
        }
        self.catch_up();
        self.context.meter.look()
    }

    /// Makes `running` say so at once, if the account has just ended the search.
    pub(super) fn notice_end(&mut self) {
        if self.run.common.account.budget.stop().is_some() {
            self.context.meter.look();
        }
    }

    /// An empty claim on the memory limit, to grow with what it pays for.
    pub fn claim(&self) -> Claim {
        self.context.meter.memory.claim()
    }

    /// Stops the engine on every thread, without a proof.
    #[cold]
    pub fn stop(&mut self, reason: Stop) {
        self.context.meter.halt(reason);
    }

    /// Hands in the answer that `line` leads to. From then on only better ones are looked for.
    #[inline]
    pub fn offer(&mut self, score: Score, line: impl FnOnce() -> Line<MoveOf<M>>) {
        let merit = self.model.goal().merit(score);
        let best = self.run.common.account.merit();
        self.results.best = self.results.best.max(merit);
        let may_come_first = merit == best && self.role.place.is_some();
        if merit > best || may_come_first {
            self.hand_in(score, line());
        }
        self.catch_up();
    }

    #[inline(never)]
    fn hand_in(&mut self, score: Score, mut line: Line<MoveOf<M>>) {
        if let Some((_, unwind)) = self.posed.backward()
            && self.role.way == Way::Backward
        {
            let root = &self.posed.problem().root;
            line = Line::new().then_all(&unwind(self.posed.rules(), root, &line.to_vec()));
        }
        self.context.meter.report();
        let place = self.role.place.clone();
        let offer = Offer { score, length: Some(line.len()), engine: self.role.engine, place };
        self.run.offer(offer, Some(line));
        self.has_news = true;
        self.notice_end();
    }

    /// The merit of the best answer of any thread or engine so far.
    pub fn best(&self) -> Option<Merit> {
        let best = self.run.common.account.merit();
        if best == NO_MERIT { None } else { Some(best) }
    }

    /// The moves of that answer; none if they are unknown, or if this worker goes backward.
    pub fn best_line(&self) -> Line<MoveOf<M>> {
        match &*lock(&self.run.lines.best) {
            Some(line) if self.role.way == Way::Forward => line.clone(),
            _ => Line::new(),
        }
    }

    /// If this search leads `auto`, tells the members of a line that is worth finishing.
    pub fn promise(&self, line: &Line<MoveOf<M>>) {
        if self.role.is_lead {
            *lock(&self.run.lines.promising) = line.clone();
        }
    }

    /// The line that the lead has last [promised](Worker::promise), or an empty one.
    pub fn promising_line(&self) -> Line<MoveOf<M>> {
        lock(&self.run.lines.promising).clone()
    }

    /// Stops cutting lines that cannot beat the best answer, for an engine that learns from them.
    pub fn keep_worse_lines(&mut self) {
        self.role.keeps_worse_lines = true;
        self.reset_floor();
    }

    /// Begins a pass that looks no further than `threshold`, or with `None` at everything. A merit
    /// beyond the proved bound counts as that bound.
    pub fn begin_pass(&mut self, mut threshold: Option<Threshold>) {
        if let Some(Threshold::Merit(merit)) = &mut threshold {
            *merit = self.run.common.account.ceiling().min(*merit);
        }
        self.window = Window::new(self.window.horizon, threshold);
        self.role.precedence = lock(&self.role.stamps).begin_pass();
        self.role.place = None;
        self.reset_floor();
    }

    /// Learns of the other threads' answers now, without a look at the limits.
    #[inline]
    pub(super) fn catch_up(&mut self) {
        if self.run.common.account.revision() != self.revision && !self.role.keeps_worse_lines {
            self.raise_floor();
        }
    }

    #[inline(never)]
    fn raise_floor(&mut self) {
        let account = &self.run.common.account;
        self.revision = account.revision();
        self.window.floor = self.window.floor.max(account.floor(self.role.place.as_ref()));
    }

    /// Declares that from here on this thread tries moves in their listed order, skips lines that
    /// repeat an exact key, and starts at the line with these `ranks` among its siblings (none for
    /// the root). Only such a search can prove an answer first.
    pub(crate) fn follow_order_from(&mut self, ranks: &[u32]) {
        if self.model.goal().is_ordered() {
            let place = self.role.place.insert(ranks.into());
            lock(&self.role.stamps).begin_stretch(&mut self.role.precedence, place);
            self.reset_floor();
        }
    }

    /// Sets the floor anew, from the threshold and the best answer.
    fn reset_floor(&mut self) {
        self.window.reset_floor();
        self.revision = 0;
        self.catch_up();
    }
}
