//! The equivalents: a card for each format, with its own argv and verdict.

use std::rc::Rc;

use argvlens::deferred;
use argvlens::parts::Deferred;
use argvlens::{Equivalent, Format, Severity, Span, Target, Verdict};
use web_sys::{Element, Event};
use yew::virtual_dom::ListenerKind;

use super::chips::Chips;
use super::paint::{Canvas, PAINTED_BYTES};
use super::widgets::{Choice, bar, button, checkbox, copy_button, head, paragraph, region, select};
use super::{Part, compare, same_result};
use crate::web::light::Surface;
use crate::web::outcome::Card;
use crate::web::source::byte_offset;
use crate::web::state::{Action, State};
use crate::web::tag::{Tag, div, span, tag};
use crate::web::{browser, dispatch, reveal};

/// More lines than a listing has room for.
const LINES_IN_VIEW: usize = 24;

deferred!(pub CardBody: fn(&State, usize, &Rc<Card>, Tag, Tag) -> Tag = filled);

pub static CARDS: Part = Part {
    view: cards,
    unchanged: |a, b| {
        if b.cards_wait() {
            return true;
        }
        same_result(a, b)
            && (a.light, &a.scrolled_cards) == (b.light, &b.scrolled_cards)
            && (a.wide_card, a.conversion) == (b.wide_card, b.conversion)
            && a.comparing.is_same(&b.comparing)
            && a.cards() == b.cards()
    },
};

fn cards(state: &State) -> Tag {
    let targets = state.cards();
    if targets.is_empty() {
        return div("");
    }
    let held = state.holds_back() && state.selection.heading.is_some();
    let warning = if held { None } else { warning(state, &targets) };
    let mut grid = div(if warning.is_some() { "cards troubled" } else { "cards" });
    for (position, target) in targets.into_iter().enumerate() {
        grid.add(card(state, position, target).key(&position.to_string()));
    }
    let is_plain = state.embed.is_some() && !held && warning.is_none();
    let aside = match warning {
        Some(warning) => span("aside stopped", warning),
        None if held => span("aside", "of a document this large are made on request"),
        None => span("aside", ""),
    };
    let heading = div(if is_plain { "unseen" } else { "bar" })
        .child(tag("h2", "").text("Equivalents"))
        .child(aside)
        .maybe(held.then(|| button("primary", "Convert it", Action::ShowMore)))
        .maybe(state.embed.is_none().then(|| controls(state)));
    div("equivalents")
        .state("aria-busy", !state.is_current())
        .child(heading)
        .maybe(compare::panel(state))
        .child(grid)
}

/// That two texts run the same is no comfort where the first of them fails.
fn warning(state: &State, targets: &[Target]) -> Option<&'static str> {
    let mut cards = targets.iter().filter_map(|target| state.card(*target));
    if cards.all(|card| card.equivalent.text.is_empty()) {
        return None;
    }
    if state.selection.mended(state.conversion).is_some() {
        return Some("of the command with its fix applied");
    }
    let has_error = state.selection.severity(state.conversion) == Some(Severity::Error);
    has_error.then_some("of a command that has an error")
}

fn controls(state: &State) -> Tag {
    let more = button("", "More tools", Action::MoreTools).state("aria-expanded", state.more_tools);
    div("actions")
        .maybe(extent(state))
        .child(checkbox(span("", "Whole file"), state.conversion.whole_file, Action::WholeFile))
        .child(compare::opener(state))
        .child(more)
}

/// The choice between a unit and the one command of it that is selected.
fn extent(state: &State) -> Option<Tag> {
    let count = state.selection.unit()?.commands.len();
    let choice =
        |id: &str, title, alone| Choice { id: id.to_owned(), title, action: Action::Alone(alone) };
    let all = if count == 2 { "Both".to_owned() } else { format!("All {count}") };
    let choices = vec![
        choice("unit", format!("{all} commands together"), false),
        choice("alone", format!("Only command {}", state.selection.command + 1), true),
    ];
    Some(select("What to convert", if state.conversion.alone { "alone" } else { "unit" }, choices))
}

fn card_id(position: usize) -> String {
    format!("card-{position}")
}

/// Follows a card that has moved to another row.
pub fn show_card(position: Option<usize>) {
    if let Some(card) = position.and_then(|position| browser::element(&card_id(position))) {
        reveal::on_page(&card);
    }
}

fn card(state: &State, position: usize, target: Target) -> Tag {
    let mut choices = Vec::new();
    for variant in Target::all().filter(|variant| variant.card() == target.card()) {
        let action = Action::Variant(position, variant);
        choices.push(Choice { id: variant.id(), title: variant_title(variant).to_owned(), action });
    }
    let name = target.card();
    let variants =
        (choices.len() > 1).then(|| select(&[name, " variant"].concat(), &target.id(), choices));
    let is_wide = state.wide_card == Some(position);
    let frame = region(if is_wide { "panel card wide" } else { "panel card" }, name)
        .set("id", &card_id(position));
    let bar = bar("h3", name).maybe(variants);
    if state.holds_back() || state.selection.heading.is_none() {
        return frame.child(bar);
    }
    match (state.card(target), CardBody::peek()) {
        (Some(card), Some(filled)) => filled(state, position, &card, frame, bar),
        _ => {
            let loading = div("judgement").child(paragraph("aside", "Loading…"));
            frame.state("aria-busy", true).child(bar.child(loading))
        }
    }
}

fn filled(state: &State, position: usize, card: &Rc<Card>, frame: Tag, bar: Tag) -> Tag {
    let name = card.equivalent.target.card();
    let is_written = !card.equivalent.text.is_empty();
    let copy = is_written.then(|| {
        let card = card.clone();
        copy_button("Copy", Box::new(move || card.equivalent.text.clone()))
            .set("aria-label", &["Copy ", name].concat())
    });
    let widen = is_written.then(|| {
        let label = if state.wide_card == Some(position) { "Narrow" } else { "Widen" };
        button("link widen", label, Action::Widen(position))
            .set("aria-label", &[label, " ", name].concat())
    });
    let judgement = div("judgement").child(verdict(&card.equivalent)).maybe(widen);
    let surface = Surface::Card(position);
    let lit = state.lit(surface);
    frame
        .child(bar.child(judgement).maybe(copy))
        .maybe(is_written.then(|| listing(state, card, position, &lit)))
        .child(footer(state, card, Chips::new(surface, lit, 1)))
}

fn verdict(equivalent: &Equivalent) -> Tag {
    let class = match equivalent.verdict {
        Verdict::Same => "verdict same",
        verdict if verdict.is_faithful() => "verdict unsure",
        _ => "verdict differs",
    };
    paragraph(class, &equivalent.summary)
}

/// Without what the card's heading already says.
fn variant_title(target: Target) -> &'static str {
    let tool = target.reader().name();
    let shared = Target::all()
        .any(|other| other.card() == target.card() && other.reader() != target.reader());
    match target.title().strip_prefix(tool).filter(|_| !shared) {
        Some("") => "simplest form",
        Some(rest) => rest.trim_start_matches([' ', ',', ':']),
        None => target.title(),
    }
}

/// The lines that are out of view are a block of their own, which is coloured only once it is
/// scrolled to, and which a change to the lines above does not lay out again.
fn listing(state: &State, card: &Card, position: usize, lit: &[Span]) -> Tag {
    let text = &card.equivalent.text;
    let shown = head(text, PAINTED_BYTES / 4);
    let fold = shown.split_inclusive('\n').take(LINES_IN_VIEW).map(str::len).sum();
    let mut listing = tag("pre", "")
        .attr("tabindex", "0")
        .on(ListenerKind::onscroll, move |event| {
            let listing: Element = browser::target(event);
            dispatch(Action::CardScroll(position, listing.scroll_top() > 0));
        })
        .on(ListenerKind::onmousemove, move |event| {
            let point = |at| Action::Point(Surface::Card(position), at);
            dispatch(pointed_offset(event).map_or(Action::Light(None), point));
        })
        .sends(ListenerKind::onmouseleave, Action::Light(None));
    for part in [0..fold, fold..shown.len()].into_iter().filter(|part| !part.is_empty()) {
        let mut canvas = Canvas::new(&shown[part.clone()], part.start);
        let is_wide = state.wide_card == Some(position);
        if part.start == 0 || is_wide || state.scrolled_cards.contains(&position) {
            colour(&mut canvas, card);
            canvas.light(lit);
        }
        listing.add(canvas.draw(tag("span", "lines"), part, &['\n', '\t']));
    }
    if shown.len() < text.len() { listing.attr("data-cut", "") } else { listing }
}

fn colour(canvas: &mut Canvas<'_>, card: &Card) {
    canvas.highlight(card.equivalent.target.reader().language());
    if let Some(trace) = &card.read_back {
        canvas.command(&trace.colours);
    }
}

/// Where the pointer is in a listing's text.
fn pointed_offset(event: &Event) -> Option<usize> {
    let (node, position) = browser::pointed_at(event)?;
    let mut offset = byte_offset(&node.node_value()?, position, false);
    let run = node.parent_node()?;
    for mut node in [run.parent_node()?, run] {
        while let Some(before) = node.previous_sibling() {
            offset += before.text_content()?.len();
            node = before;
        }
    }
    Some(offset)
}

fn footer(state: &State, card: &Rc<Card>, mut chips: Chips) -> Tag {
    let (equivalent, trace) = (&card.equivalent, card.read_back.as_ref());
    let is_folded = state.embed.is_some() && equivalent.caveats.len() > 1;
    let mut footer = if is_folded {
        tag("details", "more").child(tag("summary", "").text("What is different"))
    } else {
        div("foot")
    };
    for caveat in &equivalent.caveats {
        footer.add(paragraph("aside", caveat));
    }
    let Some(trace) = trace else { return footer };
    if state.embed.is_some() {
        return footer;
    }
    let footer = footer.maybe(trace.argv.as_ref().map(|argv| chips.argv(argv, 0, 0)));
    let (written, format) = (card.clone(), trace.format);
    let adopt = tag("button", "link").text("Use as input").on(ListenerKind::onclick, move |_| {
        let detected = Format::detect(&written.equivalent.text) == Some(format);
        dispatch(Action::Load(
            written.equivalent.text.as_str().into(),
            (!detected).then_some(format.id()),
        ));
    });
    let place = span("aside", &["Runs ", trace.place.phrase()].concat());
    footer.child(div("place").child(place).child(adopt))
}
