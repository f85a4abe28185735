//! An argv as a list of chips. An item's text is exactly its argument: numbers and signs are CSS.

use argvlens::{Span, Word};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent};
use yew::virtual_dom::ListenerKind;

use super::paint::Canvas;
use super::widgets::head;
use crate::web::light::{Surface, WordId};
use crate::web::state::Action;
use crate::web::tag::{Tag, tag};
use crate::web::{browser, dispatch};

/// How much of one argument is drawn, and how many arguments of one argv, for each page.
const WORD_BYTES: usize = 4 << 10;
const WORDS: usize = 200;
/// A chip or a script of more lines is folded until it has the focus.
const FOLDED_LINES: usize = 6;

/// What the chips of one surface have in common.
pub struct Chips {
    surface: Surface,
    lit: Vec<Span>,
    pages: usize,
    /// Something was too long to draw.
    pub cut: bool,
}

impl Chips {
    pub fn new(surface: Surface, lit: Vec<Span>, pages: usize) -> Self {
        Self { surface, lit, pages, cut: false }
    }

    /// The last `passed` words are the argv of the next row, so they are folded away.
    pub fn argv(&mut self, argv: &[Word], process: usize, passed: usize) -> Tag {
        let shown = argv.len().min(WORDS * self.pages);
        let mut list = self.list(&argv[..shown], process);
        self.cut |= shown < argv.len();
        for (index, word) in argv[..shown].iter().enumerate() {
            let chip = self.chip(word, index);
            list.add(if index + passed < argv.len() { chip } else { chip.attr("data-passed", "") });
        }
        if passed > 0 {
            return list.set("data-rest", &format!("and the {passed} below"));
        }
        if shown < argv.len() { list.attr("data-cut", "") } else { list }
    }

    /// It listens for all of its chips, which costs a keystroke less than listeners on each.
    fn list(&self, words: &[Word], process: usize) -> Tag {
        let surface = self.surface;
        let word_at =
            move |event: &Event| Some(WordId { surface, process, index: chip_index(event)? });
        let starts: Vec<_> =
            words.iter().map(|word| word.sources.first().map(|span| span.start)).collect();
        tag("ol", "argv")
            .attr("role", "list")
            .on(ListenerKind::onkeydown, rove)
            .on(ListenerKind::onclick, move |event| {
                if let Some(word) = word_at(event) {
                    dispatch(Action::ShowSource(word));
                }
            })
            .on(ListenerKind::onmouseover, move |event| dispatch(Action::Light(word_at(event))))
            .sends(ListenerKind::onmouseleave, Action::Light(None))
            .sends(ListenerKind::onfocusout, Action::Light(None))
            .on(ListenerKind::onfocusin, move |event| {
                let Some(word) = word_at(event) else { return };
                dispatch(Action::Light(Some(word)));
                if let (Surface::Input, Some(Some(start))) = (surface, starts.get(word.index)) {
                    dispatch(Action::Reveal(*start));
                }
            })
    }

    fn chip(&mut self, word: &Word, index: usize) -> Tag {
        let spans = &word.sources;
        let covered = |span: &Span| self.lit.iter().any(|lit| lit.cover(*span) == *lit);
        let whole = !spans.is_empty() && spans.iter().all(covered);
        let mut chip = tag("li", if whole { "lit" } else { "" })
            .attr("tabindex", if index == 0 { "0" } else { "-1" })
            .set("data-index", &index.to_string());
        if word.known().is_none() {
            chip = chip.attr("title", "Not known from this text");
        }
        if is_folded(word) {
            chip = chip.attr("data-folded", "");
        }
        self.spell(chip, word)
    }

    pub fn script(&mut self, word: &Word) -> Tag {
        let script = tag("pre", "script");
        let script = if is_folded(word) {
            script.attr("data-folded", "").attr("tabindex", "0")
        } else {
            script
        };
        self.spell(script, word)
    }

    /// Adds `word` to `parent`, with each hole as it was written.
    pub fn spell(&mut self, parent: Tag, word: &Word) -> Tag {
        let written = &word.text;
        let shown = head(written, WORD_BYTES * self.pages);
        let mut canvas = Canvas::new(shown, 0);
        for part in word.parts.iter().filter(|part| part.unknown.is_some()) {
            canvas.paint(part.range.clone(), &|style| style.hole = true);
        }
        for range in self.lit.iter().take(WORDS).flat_map(|span| word.ranges_from(*span)) {
            canvas.paint(range, &|style| style.lit = true);
        }
        let indent = written.len() - written.trim_start_matches(' ').len();
        for edge in [0..indent, written.trim_end_matches(' ').len()..written.len()] {
            canvas.paint(edge, &|style| style.edge = true);
        }
        let parent = canvas.draw(parent, 0..shown.len(), &[]);
        self.cut |= shown.len() < written.len();
        if shown.len() < written.len() { parent.attr("data-cut", "") } else { parent }
    }
}

fn chip_index(event: &Event) -> Option<usize> {
    let chip = browser::target::<Element>(event).closest("[data-index]").ok()??;
    chip.get_attribute("data-index")?.parse().ok()
}

fn is_folded(word: &Word) -> bool {
    word.text.lines().nth(FOLDED_LINES).is_some()
}

/// An argv is one stop for Tab, and the arrow keys move within it.
fn rove(event: &Event) {
    let chip: Element = browser::target(event);
    let next = match event.unchecked_ref::<KeyboardEvent>().key().as_str() {
        "ArrowRight" => chip.next_element_sibling(),
        "ArrowLeft" => chip.previous_element_sibling(),
        _ => None,
    };
    if let Some(next) = next {
        event.prevent_default();
        _ = next.unchecked_ref::<HtmlElement>().focus();
    }
}
