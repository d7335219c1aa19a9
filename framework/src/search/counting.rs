//! The searches that list and count the answers of a goal that is met or not. They hand them to a sink.

use super::memo::{Below, Memo};
use crate::engine::{Advance, DepthFirst, EngineEntry, Facts, Lead, Model, MoveOf, Node, Pause};
use crate::engine::{Progress, SearchEngine, Sink, Started, Threads, Undo, Worker};
use crate::engines::{Dfs, Tt};
use crate::error::Error;
use crate::model::{Claim, KeyOf, Length, Move, State, Stop};
use crate::settings::Settings;

/// Merging must save something within so many times the trial of a table. It keeps to one thread.
const TRIALS: u64 = 4;

/// The engines that can count.
pub(crate) fn counters<'e, M: Model>() -> [&'e dyn EngineEntry<M>; 2] {
    [&Listing, &Merging]
}

/// Hands every answer to the sink, depth first.
struct Listing;

impl SearchEngine for Listing {
    const NAME: &str = Dfs::NAME;
    const THREADS: Threads = Threads::Shared;
    const SPLITS: bool = true;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Listing)
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        if let Some(sink) = worker.run.sink {
            sink.start_over();
        }
        Box::new(AllLines(DepthFirst::listed(worker)))
    }

    fn leads(_: &Facts) -> Lead {
        Lead::Fair
    }
}

struct AllLines<'a, M: Model>(DepthFirst<'a, M>);

impl<'a, M: Model + 'a> Advance<M> for AllLines<'a, M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        if self.0.advance(worker, None) == Pause::Yielded {
            return Progress::Paused;
        }
        worker.exhausted();
        Progress::Finished
    }
}

/// Searches below each [counting key](State::counting_key) only once. Where there is none, or play can
/// repeat, it lists.
struct Merging;

impl SearchEngine for Merging {
    const NAME: &str = Tt::NAME;
    const THREADS: Threads = Threads::Shared;
    const SPLITS: bool = true;

    fn new(_: &Settings) -> Result<Self, Error> {
        Ok(Merging)
    }

    fn start<'a, M: Model>(&self, worker: &mut Worker<'a, M>) -> Started<'a, M> {
        let model = worker.model();
        let has_key = model.problem().root.counting_key(model.rules()).is_some();
        let can_merge = has_key && !model.can_cycle() && worker.run.top.get().is_none();
        let (true, Some(sink)) = (can_merge, worker.run.sink) else {
            return SearchEngine::start(&Listing, worker);
        };
        let node = worker.root();
        Box::new(MergedCount::<M> {
            sink,
            cursor: worker.cursor(&node),
            node,
            frames: Vec::new(),
            frame_bytes: 0,
            claim: worker.claim(),
            memo: Memo::new(worker.claim()),
            count: 0,
            work: 0.0,
            trial_end: Some(TRIALS * worker.schedule().table_trial),
        })
    }

    fn leads(_: &Facts) -> Lead {
        Lead::Good
    }
}

struct Frame<S: State> {
    mv: S::Move,
    undo: Undo<S>,
    /// The rest of the list of the state before the move, and the answers and its work at that time.
    cursor: S::Cursor,
    count: u128,
    work: f32,
}

struct MergedCount<'a, M: Model> {
    sink: &'a dyn Sink<MoveOf<M>>,
    node: Node<M::State>,
    cursor: <M::State as State>::Cursor,
    frames: Vec<Frame<M::State>>,
    /// What they own on the heap.
    frame_bytes: usize,
    claim: Claim,
    memo: Memo<KeyOf<M>>,
    /// The answers so far, met or merged.
    count: u128,
    /// The nodes below the current state so far, if none had been merged.
    work: f32,
    /// The node count by which two lines must have met.
    trial_end: Option<u64>,
}

impl<M: Model> Advance<M> for MergedCount<'_, M> {
    fn advance(&mut self, worker: &mut Worker<M>) -> Progress {
        while worker.has_turn() {
            if self.trial_end.is_some_and(|end| worker.meter().nodes() > end) {
                self.trial_end = None;
                return Progress::GivesWay;
            }
            if let Some(mv) = worker.next(&self.node, &mut self.cursor) {
                self.try_move(worker, mv);
            } else if let Some(frame) = self.frames.pop() {
                self.leave(worker, frame);
            } else {
                worker.exhausted();
                return Progress::Finished;
            }
        }
        Progress::Paused
    }
}

impl<M: Model> MergedCount<'_, M> {
    fn try_move(&mut self, worker: &mut Worker<M>, mv: MoveOf<M>) {
        if !worker.admits(&self.node, None, &mv) {
            return;
        }
        self.work += 1.0;
        let undo = worker.play(&mut self.node, &mv);
        let finding = worker.assess(&self.node, Some(&mv));
        if finding.answer.is_some() {
            self.count += 1;
            if self.sink.take(&|| self.line_to(&mv)).is_break() {
                worker.stop(Stop::Finished);
            }
        }
        if !finding.open || self.merge(worker) {
            return worker.undo(&mut self.node, &mv, undo);
        }
        let cursor = std::mem::replace(&mut self.cursor, worker.cursor(&self.node));
        self.frame_bytes += mv.heap_bytes() + M::State::cursor_bytes(&cursor);
        self.frames.push(Frame {
            mv,
            undo,
            cursor,
            count: self.count,
            work: std::mem::take(&mut self.work),
        });
        if !self.claim.cover(size_of_val(&self.frames[..]) + self.frame_bytes) {
            worker.stop(Stop::Memory);
        }
    }

    /// Adds the count of the current state, if it is known.
    fn merge(&mut self, worker: &mut Worker<M>) -> bool {
        let Some((key, depth)) = key(worker.model(), &self.node) else { return false };
        let Some(below) = self.memo.get(&key, depth) else { return false };
        let answers = u128::from(below.count);
        self.work += below.work;
        self.trial_end = None;
        self.count += answers;
        if answers > 0 && self.sink.add_merged(answers).is_break() {
            worker.stop(Stop::Finished);
        }
        true
    }

    /// Notes the count of the current state, and goes back from it.
    fn leave(&mut self, worker: &mut Worker<M>, frame: Frame<M::State>) {
        let below = self.count - frame.count;
        let may_merge = below == 0 || !self.sink.needs_all();
        if may_merge
            && let Ok(count) = below.try_into()
            && let Some((key, depth)) = key(worker.model(), &self.node)
        {
            self.memo.insert(key, depth, Below { count, work: self.work });
            if self.memo.is_thrashing() {
                // The whole count ends, since listing would be slower still.
                worker.run.common.account.budget.halt(Stop::Memory);
            }
        }
        worker.undo(&mut self.node, &frame.mv, frame.undo);
        self.frame_bytes -= frame.mv.heap_bytes() + M::State::cursor_bytes(&frame.cursor);
        self.cursor = frame.cursor;
        self.work += frame.work;
    }

    fn line_to(&self, last: &MoveOf<M>) -> Vec<MoveOf<M>> {
        let mut line = Vec::with_capacity(self.frames.len() + 1);
        for frame in &self.frames {
            line.push(frame.mv.clone());
        }
        line.push(last.clone());
        line
    }
}

/// The position, and its depth if that limits the moves left.
fn key<M: Model>(model: &M, node: &Node<M::State>) -> Option<(KeyOf<M>, u32)> {
    let depth = if model.length() == Length::Unlimited { 0 } else { node.depth() };
    Some((node.state().counting_key(model.rules())?, depth))
}
