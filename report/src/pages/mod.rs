//! The page of a comparison, and the frame of every page. Each is one file that works offline.

mod charts;
mod comparison;
mod plots;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use comparison::comparison;

pub fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { (body) }
        }
    };
    page.into_string()
}
