use super::Lit;

/// A list for each literal, all in one block of memory, so that making or cloning them is quick.
#[derive(Clone, Default)]
pub(crate) struct Lists<T> {
    pub spans: Vec<Span>,
    pub items: Vec<T>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub start: u32,
    pub length: u32,
    room: u32,
}

impl<T: Copy + Default> Lists<T> {
    /// The lists of so many `literals` that hold these `entries`, each with room for some `spare` ones.
    pub fn new(literals: usize, entries: &[(Lit, T)], spare: u32) -> Self {
        let mut spans = vec![Span { start: 0, length: 0, room: spare }; literals];
        let mut start = 0;
        for (lit, _) in entries.iter() {
            spans[lit.index()].room += 1;
        }
        for span in &mut spans {
            span.start = start;
            start += span.room;
        }
        let mut lists = Lists { spans, items: vec![T::default(); start as usize] };
        for &(lit, item) in entries.iter() {
            lists.push(lit, item);
        }
        lists
    }

    #[inline(always)]
    pub fn of(&self, lit: Lit) -> &[T] {
        let Span { start, length, .. } = self.spans[lit.index()];
        &self.items[start as usize..][..length as usize]
    }

    #[inline(always)]
    pub fn push(&mut self, lit: Lit, item: T) {
        if self.spans[lit.index()].length == self.spans[lit.index()].room {
            self.move_to_end(lit);
        }
        let span = &mut self.spans[lit.index()];
        self.items[(span.start + span.length) as usize] = item;
        span.length += 1;
    }

    #[cold]
    fn move_to_end(&mut self, lit: Lit) {
        let span = &mut self.spans[lit.index()];
        let end = self.items.len();
        self.items.extend_from_within(span.start as usize..(span.start + span.length) as usize);
        span.start = end as u32;
        span.room = 2 * span.room + 4;
        self.items.resize(end + span.room as usize, T::default());
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.spans[..]) + self.items.capacity() * size_of::<T>()
    }
}
