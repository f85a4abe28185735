//! A unified diff, of which the new side is kept.

use super::lines::{Line, filled, lines, unprefixed};
use super::{Peeling, is_recognised, later};
use crate::text::Text;

pub fn new_side(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let mut opening = filled(string);
    let (first, second) = (opening.next()?.body, opening.next().map_or("", |line| line.body));
    let headed = ["diff --git ", "@@ ", "Index: "].iter().any(|header| first.starts_with(header))
        || (first.starts_with("--- ") && second.starts_with("+++ "))
        || (first.starts_with("diff ") && second.starts_with("--- "));
    if headed {
        later::new_hunks(text, peeling)
    } else if is_bare_diff(string) {
        later::bare_diff(text, peeling)
    } else {
        None
    }
}

pub fn new_hunks(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let mut hunks: Vec<Vec<_>> = Vec::new();
    let mut in_hunk = false;
    for line in lines(string) {
        if line.body.starts_with("@@") {
            hunks.push(Vec::new());
            in_hunk = true;
        } else if !is_marked(&line) || line.body.starts_with("+++ ") {
            in_hunk = false;
        } else if let Some(hunk) = hunks.last_mut().filter(|_| in_hunk && is_new(&line)) {
            hunk.push(line.after(1));
        }
    }
    hunks.retain(|hunk| !hunk.is_empty());
    hunks.first()?;
    peeling.limit(&mut hunks, &|hunk| text.span_of(hunk[0].clone()));
    peeling.aside("a diff's markers and old lines");
    let parts = hunks.iter().map(|hunk| peeling.part(unprefixed(text, hunk, "+"), None)).collect();
    let (code, others) = peeling.join(parts)?;
    if others > 0 {
        peeling.aside("the other hunks");
    }
    Some(code)
}

/// With no header it takes a `+` line, because a `-` is also a YAML item.
fn is_bare_diff(string: &str) -> bool {
    let Some(first) = filled(string).next() else { return false };
    lines(&string[first.end..]).all(|line| is_marked(&line))
        && lines(string).any(|line| line.body.starts_with('+'))
}

pub fn bare(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let first = filled(string).next()?;
    // Copying often loses the space before the first line.
    let marker = |line: Line<'_>| line.after(usize::from(is_marked(&line)));
    let kept: Vec<_> = lines(string).filter(is_new).map(marker).collect();
    let new = unprefixed(text, &kept, "+");
    (is_marked(&first)
        || (first.is_yaml() || first.body.ends_with('{')) && is_recognised(new.as_str()))
    .then(|| {
        peeling.aside("a diff's markers and old lines");
        new
    })
}

fn is_marked(line: &Line<'_>) -> bool {
    line.body.is_empty() || line.body.starts_with([' ', '+', '-', '\\'])
}

fn is_new(line: &Line<'_>) -> bool {
    !line.body.starts_with(['-', '\\'])
}
