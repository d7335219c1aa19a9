//! Which variable to choose next: one that has been in many recent conflicts (VSIDS).

/// After each conflict, the earlier ones count for this much less.
const DECAY: f32 = 0.95;
const ABSENT: u32 = u32::MAX;

/// A heap of variables, the most active first.
#[derive(Clone)]
pub(super) struct Activity {
    scores: Vec<f32>,
    increment: f32,
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl Activity {
    /// An empty heap for variables with these scores, which are below 1.
    pub fn new(scores: Vec<f32>) -> Self {
        Activity { places: vec![ABSENT; scores.len()], scores, increment: 1.0, heap: Vec::new() }
    }

    #[inline(always)]
    pub fn insert(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.rise(variable, self.heap.len() - 1);
        }
    }

    #[inline]
    pub fn bump(&mut self, variable: usize) {
        self.scores[variable] += self.increment;
        if self.places[variable] != ABSENT {
            self.rise(variable, self.places[variable] as usize);
        }
    }

    pub fn decay(&mut self) {
        const HUGE: f32 = 1e30;
        self.increment /= DECAY;
        if self.increment > HUGE {
            for score in self.scores.iter_mut() {
                *score /= HUGE;
            }
            self.increment /= HUGE;
        }
    }

    pub fn pop(&mut self) -> Option<usize> {
        let last = self.heap.pop()?;
        let first = self.heap.first().copied().unwrap_or(last);
        let mut place = 0;
        let score = |variable: u32| self.scores[variable as usize];
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let goes_right =
                self.heap.get(2 * place + 2).is_some_and(|&right| score(right) > score(left));
            let child = 2 * place + 1 + usize::from(goes_right);
            if score(self.heap[child]) <= score(last) {
                break;
            }
            self.heap[place] = self.heap[child];
            self.places[self.heap[place] as usize] = place as u32;
            place = child;
        }
        if let Some(slot) = self.heap.get_mut(place) {
            *slot = last;
        }
        self.places[last as usize] = place as u32;
        self.places[first as usize] = ABSENT;
        Some(first as usize)
    }

    fn rise(&mut self, variable: usize, mut place: usize) {
        while place > 0 && self.scores[self.heap[(place - 1) / 2] as usize] < self.scores[variable]
        {
            self.heap[place] = self.heap[(place - 1) / 2];
            self.places[self.heap[place] as usize] = place as u32;
            place = (place - 1) / 2;
        }
        self.heap[place] = variable as u32;
        self.places[variable] = place as u32;
    }
}
