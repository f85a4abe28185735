//! What editors and logs put before every line.

use super::lines::{BLANKS, Line, filled, lines, unprefixed};
use super::prose::is_marker;
use super::{Peeling, later};
use crate::text::Text;

const BARS: [char; 3] = ['|', '│', '→'];

/// A line's number, and where its digits and its whole gutter end.
#[derive(Clone, Copy)]
struct Numbered {
    number: usize,
    digits_end: usize,
    width: usize,
}

fn numbered(line: &Line<'_>) -> Option<Numbered> {
    let digits = line.body.trim_start_matches(BLANKS);
    let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = digits[..digits.len() - after.len()].parse().ok()?;
    let marked = after.trim_start_matches(' ').strip_prefix(BARS);
    let code = match marked.or(after.strip_prefix([':', '.'])) {
        Some(code) => code,
        None if after.is_empty() || after.starts_with(BLANKS) => after,
        None => return None,
    };
    // Spaces after a colon may be the line's own, and any that all lines share go later.
    let code =
        if after.starts_with(':') { code } else { code.strip_prefix(BLANKS).unwrap_or(code) };
    let length = line.body.len();
    Some(Numbered { number, digits_end: length - after.len(), width: length - code.len() })
}

/// Numbers that count up by one, but for gaps where lines were left out.
pub fn line_numbers(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let first = filled(text.as_str()).next()?;
    if !first.content().starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    later::unnumbered(text, first, peeling)
}

pub fn unnumbered(text: &Text, first: Line<'_>, peeling: &mut Peeling<'_>) -> Option<Text> {
    let opening = numbered(&first).filter(|it| !is_schedule(&first.body[it.digits_end..]))?;
    let widest = filled(text.as_str()).filter_map(|line| numbered(&line)).last()?;
    // Numbers that are padded on the right leave the code in one column.
    let padding =
        first.body[opening.width..].len() - first.body[opening.width..].trim_start().len();
    let column = if opening.width + padding == widest.width { widest.width } else { 0 };
    let blanked = |c: char| if c == '\t' || BARS.contains(&c) { c } else { ' ' };
    let prefix: String = first.body[..opening.width.max(column)].chars().map(blanked).collect();
    let (mut kept, mut last, mut steps, mut gaps) = (Vec::new(), None, 0, 0);
    for line in lines(text.as_str()).filter(|line| !is_marker(line)) {
        let Some(Numbered { number, width, .. }) = numbered(&line) else {
            // A wrapped line, or one that a fix has added, has an empty gutter.
            (line.is_blank() || line.body.starts_with(&prefix)).then_some(())?;
            kept.push(line.after(prefix.len()));
            continue;
        };
        match last.replace(number) {
            Some(before) if number <= before => return None,
            Some(before) if number - before == 1 => steps += 1,
            Some(_) => gaps += 1,
            None => {}
        }
        let padded = line.body.get(width..column).is_some_and(|it| it.trim().is_empty());
        kept.push(line.after(if padded { column } else { width }));
    }
    let gutter = &first.body[opening.digits_end..];
    let marked = gutter.trim_start_matches(' ').starts_with(BARS) || gutter.starts_with(": ");
    (marked || (steps > 0 && steps >= gaps)).then(|| {
        peeling.aside("line numbers");
        unprefixed(text, &kept, &prefix)
    })
}

/// The hour, day and month that follow the minute in a crontab.
fn is_schedule(rest: &str) -> bool {
    let is_field = |field: &&str| field.chars().all(|c| c.is_ascii_digit() || "*/,-".contains(c));
    let fields: Vec<&str> = rest.split_ascii_whitespace().take(6).collect();
    // With a line number before it, a schedule has one field more.
    fields.len() > 4 && fields[..2].iter().all(is_field) && !is_field(&fields[4])
}

/// The box around Terraform's errors, and the time that a journal or a CI log starts lines with.
pub fn log_prefixes(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let first = filled(text.as_str()).find(|line| !line.body.starts_with("-- "))?;
    log_prefix(first.body)?;
    later::log_messages(text, first, peeling)
}

pub fn log_messages(text: &Text, first: Line<'_>, peeling: &mut Peeling<'_>) -> Option<Text> {
    let prefix = &first.body[..log_prefix(first.body)?];
    let widths = lines(&text.as_str()[first.start..]).map(|line| {
        let kept = line.after(log_prefix(line.body).unwrap_or(0));
        first.start + kept.start..first.start + kept.end
    });
    let boxed = prefix.contains(BOX);
    peeling.aside(if boxed { "the box around an error" } else { "the log's prefixes" });
    let messages = peeling.part(unprefixed(text, &widths.collect::<Vec<_>>(), prefix), None);
    if messages.rank() == 0 {
        let message = "No tool logs a command in this way, so the lines are read as a script.";
        peeling.assume(text.span_of(first.range_of(prefix)), message);
    }
    peeling.join(vec![messages]).map(|(messages, _)| messages)
}

/// The codes that colour a log or a diff. One that does not start a line may be a script's own.
pub fn colours(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    if !text.as_str().trim_ascii_start().starts_with(COLOUR) {
        return None;
    }
    later::uncoloured(text, peeling)
}

pub fn uncoloured(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let (mut plain, mut done) = (Text::new(), 0);
    for (start, _) in string.match_indices(COLOUR) {
        let codes = &string[start + COLOUR.len()..];
        let rest = codes.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        if rest.starts_with(['m', 'K']) {
            plain.push_slice(text, done..start);
            done = string.len() - rest.len() + 1;
        }
    }
    (done > 0).then(|| {
        peeling.aside("colour codes");
        plain.push_slice(text, done..text.len());
        plain
    })
}

const COLOUR: &str = "\u{1b}[";
const BOX: [char; 3] = ['│', '╷', '╵'];

/// The length of a box's edge, of `2024-05-01T10:00:00Z `, or of `May 01 10:00:00 host name[1]: `.
pub fn log_prefix(body: &str) -> Option<usize> {
    if let Some(rest) = body.trim_start_matches(' ').strip_prefix(BOX) {
        return Some(body.len() - rest.strip_prefix(' ').unwrap_or(rest).len());
    }
    let has_shape = |text: &str, shape: &str| {
        let fits = |(byte, wanted): (u8, u8)| match wanted {
            b'9' => byte.is_ascii_digit(),
            b'?' => byte.is_ascii(),
            _ => byte == wanted,
        };
        text.len() >= shape.len() && text.bytes().zip(shape.bytes()).all(fits)
    };
    let time = ["??? ?9 99:99:99", "??? 9 99:99:99", "9999-99-99?99:99:99"]
        .iter()
        .find(|it| has_shape(body, it))?;
    let (_, rest) = body[time.len()..].split_once(' ')?;
    let mut words = rest.splitn(3, ' ').skip(1);
    let program = words
        .next()
        .filter(|name| name.ends_with("]:") || (time.len() < 16 && name.ends_with(':')));
    Some(body.len() - program.map_or(rest, |_| words.next().unwrap_or("")).len())
}
