//! The editor's `<textarea>`. It holds its own text and history, so the page only listens to it,
//! and writes to it when the page itself has changed the text.

use std::cell::Cell;
use std::rc::Rc;

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Event, HtmlDocument, HtmlElement, HtmlTextAreaElement, InputEvent};

use super::browser::BOOT;
use super::source::{Source, difference, is_large, utf16_length};
use super::state::{Action, Input, Rewrite, Scroll, State};
use super::{browser, dispatch};

pub const ID: &str = "input";
pub const LAYER_ID: &str = "layer";

/// Lines in the highlight layer: those in view, and a margin for scrolling.
pub const WINDOW_LINES: usize = 80;
/// The layer moves by this many lines at a time.
const WINDOW_STEP: usize = 16;
const WRAPPED_BYTES: usize = 8 << 10;
/// Browsers insert text a line at a time, which takes seconds past these sizes.
const UNDOABLE_LINES: usize = 300;
const UNDOABLE_WORK: usize = 200_000;

thread_local! {
    /// The page is writing, so `input` events are its own echo.
    static WRITING: Cell<bool> = const { Cell::new(false) };
    static OVER_ALL: Cell<bool> = const { Cell::new(false) };
    static LINES: Cell<usize> = const { Cell::new(1) };
}

/// A short text wraps and is highlighted whole. Lines of one height let a long one be windowed.
pub fn wraps(source: &Source) -> bool {
    source.line_count() <= WINDOW_LINES && source.text.len() <= WRAPPED_BYTES
}

fn area() -> Option<HtmlTextAreaElement> {
    browser::element(ID).map(JsCast::unchecked_into)
}

fn selection(area: &HtmlTextAreaElement) -> std::ops::Range<usize> {
    let position = |end: Result<Option<u32>, _>| end.ok().flatten().unwrap_or(0) as usize;
    position(area.selection_start())..position(area.selection_end())
}

/// Whether everything is selected. With a large text, that stands for more than the textarea holds.
fn all_selected(area: &HtmlTextAreaElement) -> bool {
    selection(area) == (0..area.text_length() as usize)
}

pub fn report_before_input(event: &Event) {
    let input: &InputEvent = event.unchecked_ref();
    OVER_ALL.set(all_selected(&browser::target(event)));
    if input.input_type() == "insertText" {
        report_insertion(event, &input.data().unwrap_or_default());
    }
}

pub fn report_input(event: &Event) {
    if WRITING.get() {
        return;
    }
    let area: HtmlTextAreaElement = browser::target(event);
    let kind = event.dyn_ref::<InputEvent>().map(InputEvent::input_type).unwrap_or_default();
    let undone = kind.starts_with("history");
    let over_all = OVER_ALL.take() && !undone;
    let input = Input { recalled: undone || kind == "insertFromPaste", over_all };
    dispatch(Action::Edit(area.value().into(), selection(&area).end, input));
}

pub fn report_paste(event: &Event) {
    let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
    let text = data.and_then(|data| data.get_data("text/plain").ok());
    report_insertion(event, &text.unwrap_or_default());
}

fn report_insertion(event: &Event, text: &str) {
    let area: HtmlTextAreaElement = browser::target(event);
    if is_large(text) {
        event.prevent_default();
    }
    if !area.read_only() && (event.default_prevented() || text.contains('\r')) {
        dispatch(Action::Paste(selection(&area), text.into()));
    }
}

/// Select All and then Copy or Cut takes the whole of a large text.
pub fn copy_whole(event: &Event, text: &str) {
    let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
    if let Some(data) = data.filter(|_| all_selected(&browser::target(event))) {
        _ = data.set_data("text/plain", text);
        event.prevent_default();
        if event.type_() == "cut" {
            insert("");
        }
    }
}

pub fn report_caret() {
    if let Some(area) = area().filter(|_| has_focus()) {
        dispatch(Action::Caret(selection(&area).start));
    }
}

fn has_focus() -> bool {
    document().active_element().is_some_and(|active| active.id() == ID)
}

/// `wrapped` tells whether the layer holds every line.
pub fn report_scroll(wrapped: bool) {
    let Some(area) = area() else { return };
    let (top, height) = (area.scroll_top(), line_height(&area));
    let above = if wrapped { 0 } else { (f64::from(top) / height) as usize };
    let first = (above / WINDOW_STEP).saturating_sub(1) * WINDOW_STEP;
    let y = (first as f64 * height).round() as i32 - top;
    dispatch(Action::Scroll(Scroll { first, x: -area.scroll_left(), y }));
}

/// Measured over all the lines, since a zoomed page rounds each of them.
fn line_height(area: &HtmlTextAreaElement) -> f64 {
    f64::from(area.scroll_height()) / LINES.get() as f64
}

/// Does what `state` asks of the textarea and `before` did not.
pub fn follow(before: Option<&State>, state: &State) {
    let Some(area) = area() else { return };
    LINES.set(state.source.rows().len());
    let written = before.is_none_or(|before| !Rc::ptr_eq(&before.rewrite, &state.rewrite));
    if written {
        write(&area, &state.source, &state.rewrite);
    }
    let margins =
        |state: &State| (state.source.part.start, state.source.text.len() - state.source.part.end);
    if written || before.map(margins) != Some(margins(state)) {
        let Source { text, part, .. } = &*state.source;
        BOOT.with(|boot| boot.surround(&text[..part.start], &text[part.end..]));
    }
    let asked = |state: &State| state.reveal.as_ref().map(Rc::as_ptr);
    if let Some(offset) = state.reveal.as_deref().filter(|_| before.and_then(asked) != asked(state))
    {
        // A new value leaves the caret at its end, far from what is shown.
        if written && has_focus() {
            let position = state.source.position(*offset) as u32;
            _ = area.set_selection_range(position, position);
        }
        reveal(&area, &state.source, *offset);
    }
    if before.is_some_and(|before| written || wraps(&before.source) != wraps(&state.source)) {
        report_scroll(wraps(&state.source));
    }
}

fn write(area: &HtmlTextAreaElement, source: &Source, rewrite: &Rewrite) {
    let hold = |value: &str| {
        if area.value() != value {
            area.set_value(value);
        }
    };
    if let Rewrite::Undoable(before) = rewrite {
        hold(&before.value());
        edit(area, &before.value(), &source.value());
    }
    hold(&source.value());
}

fn edit(area: &HtmlTextAreaElement, old: &str, new: &str) {
    // A change to the CRs alone still needs its step in the history.
    let (removed, inserted) = if old == new { (0..old.len(), new) } else { difference(old, new) };
    let lines = inserted.lines().count();
    if lines > UNDOABLE_LINES || lines * LINES.get() > UNDOABLE_WORK {
        return;
    }
    let position = |offset| utf16_length(&old[..offset]) as u32;
    _ = area.set_selection_range(position(removed.start), position(removed.end));
    _ = area.focus();
    WRITING.set(true);
    insert(inserted);
    WRITING.set(false);
}

/// The only way to make an edit that the textarea's own Undo reverts.
fn insert(text: &str) {
    let page: HtmlDocument = document().unchecked_into();
    _ = page.exec_command_with_show_ui_and_value("insertText", false, text);
}

/// Scrolls the textarea, and never the page, until `offset` is in view.
fn reveal(area: &HtmlTextAreaElement, source: &Source, offset: usize) {
    let line = source.line_at(offset).saturating_sub(source.rows().start);
    let drawn = browser::element(LAYER_ID).filter(|_| wraps(source));
    let top = match drawn.and_then(|layer| layer.child_nodes().item(line as u32)) {
        Some(drawn) => drawn.unchecked_into::<HtmlElement>().offset_top(),
        None => (line as f64 * line_height(area)) as i32,
    };
    let (from, height) = (area.scroll_top(), area.client_height());
    if top < from || top > from + height * 3 / 4 {
        area.set_scroll_top(top - height / 4);
        area.set_scroll_left(0);
    }
}
