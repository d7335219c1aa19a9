//! Choosing among the forms in which people write an instance: the right reading, or a refusal.

use std::fmt::Display;

use super::{Block, Reader};
use crate::error::Error;
use crate::settings::Settings;

/// One way to write an instance, with a strict parser. `L` is what the parser needs to know.
pub struct Form<L, T> {
    /// The value of `--set form=` that chooses it.
    pub name: &'static str,
    /// A few words on it, to follow "it can be read as".
    pub about: &'static str,
    /// Reads a block, and must account for every word in it. `None` if the block's shape is another.
    pub read: fn(&L, &Block) -> Option<Result<T, Error>>,
}

impl Reader<'_> {
    /// Reads `block` by the one of `forms` that fits it, or by that which the setting `form` names.
    ///
    /// If none fits, the error is that of the form that got furthest. If several fit and differ, the
    /// one that fitted the instance before is taken. Failing that, a board of several rows that
    /// stands exactly as it is printed is taken, with a warning. Otherwise the error lists the
    /// choices, and ends with `advice`.
    pub fn choose<L, T: Display + PartialEq>(
        &mut self,
        (layout, block): (&L, &Block),
        forms: &[Form<L, T>],
        settings: &Settings,
        advice: &str,
    ) -> Result<T, Error> {
        let chosen = settings.text("form");
        if let Some(name) = chosen.filter(|&name| forms.iter().all(|form| form.name != name)) {
            return Err(Error::unknown("form", name, forms.iter().map(|form| form.name)));
        }
        let mut fits = Vec::<(&Form<L, T>, T)>::new();
        let mut furthest = None::<Error>;
        for form in forms.iter().filter(|form| chosen.is_none_or(|name| name == form.name)) {
            match (form.read)(layout, block) {
                Some(Ok(read)) if fits.iter().all(|fit| fit.1 != read) => fits.push((form, read)),
                Some(Err(error)) if place(Some(&error)) > place(furthest.as_ref()) => {
                    furthest = Some(error)
                }
                _ => {}
            }
        }
        let start = &block.rows[0].words[0];
        if fits.len() <= 1 {
            let misfit =
                || furthest.unwrap_or(start.error("this is in none of the puzzle's forms"));
            let (form, read) = fits.pop().ok_or_else(misfit)?;
            self.last_form = form.name;
            return Ok(read);
        }

        let choices =
            fits.iter().map(|(form, _)| format!("{} (--set form={})", form.about, form.name));
        let doubt = format!("this can be read as {}", Vec::from_iter(choices).join(", or as "));
        let lines = || block.rows.iter().map(|row| row.text.trim_end());
        let is_printed = |read: &T| block.rows.len() > 1 && read.to_string().lines().eq(lines());
        if let Some(printed) = fits.iter().position(|(_, read)| is_printed(read)) {
            self.warnings.push(format!(
                "line {}: {doubt}; it is read as {}",
                start.line, fits[printed].0.about
            ));
            return Ok(fits.swap_remove(printed).1);
        }
        let as_before = fits.into_iter().find(|(form, _)| form.name == self.last_form);
        Ok(as_before.ok_or_else(|| start.error(format_args!("{doubt}{advice}")))?.1)
    }
}

fn place(error: Option<&Error>) -> Option<(usize, usize)> {
    if let Error::Input { line, column, .. } = error? { Some((*line, *column)) } else { None }
}
