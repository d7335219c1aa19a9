//! One thread of a search: its limits, its memory, and its dealings with the account.

use std::time::Instant;

use super::account::{Merit, NO_MERIT};
use super::order::{Ranks, Standing};
use super::window::Window;
use super::{Line, Proof, Run, Threshold};
use crate::model::{
    Claim, Context, MAX_PRUNERS, Meter, Model, MoveOf, Score, State, Stop, dispose,
};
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
    pub(super) switches: Switches,
    pub(super) cuts: [u64; MAX_PRUNERS],
    /// The revision of the incumbent that the floor reflects.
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
    pub ignores_incumbent: bool,
    /// Where its stretch of the order begins, if it follows an order that matters.
    pub place: Option<Ranks>,
    pub standing: Standing,
}

/// A bit for each pruner that is on, and above them one for recording.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Switches(u16);

impl Switches {
    const USUAL: Switches = Switches(0xff);

    #[inline(always)]
    pub fn pruners(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    pub fn is_recording(self) -> bool {
        self.0 > 0xff
    }
}

impl<'a, M: Model> Worker<'a, M> {
    pub(super) fn new(run: &'a Run<'a, M>, meter: Meter, seed: u64) -> Self {
        Worker {
            run,
            model: run.model,
            context: Context::new(Rng::new(seed), meter),
            window: Window::new(run.model.length().most(), None),
            role: Role::default(),
            switches: Switches(u16::from(run.enabled) | u16::from(run.recorder.is_some()) << 8),
            cuts: [0; MAX_PRUNERS],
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

    /// This thread's meter, to report slow work or claim memory.
    #[inline(always)]
    pub fn meter(&mut self) -> &mut Meter {
        &mut self.context.meter
    }

    /// Whether the search goes on. Ask for every node: it costs a comparison, and now and then it
    /// looks at the limits and at the other threads' answers.
    #[inline(always)]
    pub fn running(&mut self) -> bool {
        !self.is_due() || self.look()
    }

    /// Whether [`running`](Worker::running) would take that look. A hot loop can leave it to its caller.
    #[inline(always)]
    pub fn is_due(&self) -> bool {
        self.context.meter.is_due()
    }

    /// Takes that look now.
    #[cold]
    pub fn look(&mut self) -> bool {
        if self.has_news {
            self.has_news = !self.run.account.publish(self.run.account.budget.elapsed());
        }
        self.catch_up();
        self.context.meter.look()
    }

    /// The time of the last look, which spares reading the clock.
    pub fn looked_at(&self) -> Instant {
        self.context.meter.looked_at()
    }

    /// Makes a look due after exactly `nodes` more nodes, and from then on at every node.
    pub fn set_alarm(&mut self, nodes: u64) {
        self.context.meter.set_alarm(nodes);
    }

    /// Whether those nodes have passed.
    pub fn has_rung(&self) -> bool {
        self.context.meter.has_rung()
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

    /// Whether every pruner is on and nothing is being recorded. After testing this, a loop
    /// compiles without those tests.
    #[inline(always)]
    pub fn is_usual(&self) -> bool {
        self.switches == Switches::USUAL
    }

    /// For a hot loop that takes this worker's own `model` as an argument. The compiler then knows
    /// that the rules stay as they are, and reads them once.
    #[inline(always)]
    pub fn pin(&mut self, model: &'a M) {
        debug_assert!(std::ptr::eq(self.model, model));
        self.model = model;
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

    /// Drops a structure of about `bytes` bytes, on another thread if that would be a long pause.
    pub fn dispose(&self, garbage: impl Send + 'static, bytes: usize) {
        dispose(garbage, bytes);
    }

    /// Hands in the answer that `line` leads to. From then on only better ones are looked for.
    pub fn offer(&mut self, score: Score, line: impl FnOnce() -> Line<MoveOf<M>>) {
        let (account, merit) = (self.run.account, self.model.goal().merit(score));
        if merit > account.best() || merit == account.best() && self.role.place.is_some() {
            self.context.meter.report();
            account.offer(score, line(), self.role.engine, self.role.place.as_ref());
            self.has_news = true;
        }
        self.catch_up();
        if account.budget.stop().is_some() {
            self.context.meter.look();
        }
    }

    /// The best answer of any thread or engine so far, with its merit.
    pub fn incumbent(&self) -> Option<(Merit, Line<MoveOf<M>>)> {
        let book = lock(&self.run.account.book);
        let best = book.incumbent.as_ref()?;
        Some((self.model.goal().merit(best.found.score), best.line.clone()))
    }

    /// The merit of that answer.
    pub fn best(&self) -> Option<Merit> {
        Some(self.run.account.best()).filter(|&best| best != NO_MERIT)
    }

    /// A merit that no answer exceeds, as far as is proved.
    pub fn ceiling(&self) -> Merit {
        self.run.account.ceiling()
    }

    /// Whether an answer that this thread would keep can still exist.
    pub fn can_improve(&self) -> bool {
        self.window.floor <= self.ceiling()
    }

    /// Learns of the other threads' answers now, without a look at the limits.
    #[inline]
    pub fn catch_up(&mut self) {
        let revision = self.run.account.revision();
        if revision != self.revision && !self.role.ignores_incumbent {
            self.revision = revision;
            let floor = self.run.account.floor(self.role.place.as_ref());
            self.window.floor = self.window.floor.max(floor);
        }
    }

    /// Declares that from here on this thread tries moves in their listed order, skips lines that
    /// repeat an exact key, and starts at the line with these `ranks` among its siblings (none for
    /// the root). Only such a search can prove an answer first.
    pub fn follow_order_from(&mut self, ranks: &[u32]) {
        if self.model.goal().is_ordered() {
            let place = self.role.place.insert(ranks.into());
            lock(&self.run.stamps).begin_stretch(&mut self.role.standing, place);
            self.refloor();
        }
    }

    /// Like [`Team::exhausted`](super::Team::exhausted), where this thread has searched it all alone.
    pub fn exhausted(&mut self) -> Option<Threshold> {
        self.settle(self.window)
    }

    /// Draws the conclusion from a complete pass in which `window` has cut lines off.
    pub(super) fn settle(&mut self, window: Window) -> Option<Threshold> {
        let (account, budget) = (self.run.account, self.context.meter.budget.clone());
        // A pass over a stretch from the very start would keep only such merits.
        let floor = match (&self.role.place, &lock(&account.book).incumbent) {
            (Some(_), Some(best)) if best.place.is_none() => account.best(),
            _ => account.best().saturating_add(1),
        };
        let next = match window.threshold {
            Some(Threshold::Merit(_)) if window.next_floor >= floor => {
                self.rule_out_above(window.next_floor);
                Some(Threshold::Merit(window.next_floor))
            }
            Some(Threshold::Moves(_)) if window.next_cap != u32::MAX => {
                Some(Threshold::Moves(window.next_cap))
            }
            _ if budget.is_sound() => {
                let in_order = self.role.place.is_some();
                account.conclude(if in_order { Proof::ExhaustedInOrder } else { Proof::Exhausted });
                None
            }
            _ => None,
        };
        next.filter(|_| self.context.meter.look())
    }

    /// Declares that no line left to search can exceed the merit `bound`. That becomes the search's
    /// bound, unless a limit or a partial move list has come between.
    pub fn rule_out_above(&mut self, bound: Merit) {
        if bound < self.ceiling() && self.context.meter.budget.is_sound() {
            self.run.account.lower_ceiling(bound.max(self.run.account.best()));
            if self.run.account.budget.stop().is_some() {
                self.context.meter.look();
            }
        }
    }

    /// Sets the floor anew, from the threshold and the incumbent.
    pub(super) fn refloor(&mut self) {
        self.window.reset_floor();
        self.revision = 0;
        self.catch_up();
    }
}
