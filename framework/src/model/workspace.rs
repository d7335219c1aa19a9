use std::any::Any;

/// One thread's scratch space, for pruners, bounds and move lists: a value of each type asked for.
///
/// ```
/// #[derive(Default)]
/// struct Stack(Vec<u16>);
///
/// let mut workspace = gridseek::Workspace::new();
/// workspace.get::<Stack>().0.push(7);
/// assert_eq!(workspace.get::<Stack>().0, [7]);
/// ```
#[derive(Default)]
pub struct Workspace(Vec<Box<dyn Any + Send + Sync>>);

impl Workspace {
    /// An empty one, which allocates nothing.
    #[inline]
    pub fn new() -> Self {
        Workspace::default()
    }

    /// This thread's `T`, as its last user left it.
    #[inline]
    pub fn get<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        let index = self.0.iter().position(|value| value.is::<T>()).unwrap_or_else(|| {
            self.0.push(Box::new(T::default()));
            self.0.len() - 1
        });
        self.0[index].downcast_mut().expect("the value at this index is a T")
    }
}
