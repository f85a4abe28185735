//! PyYAML's YAML 1.1 numbers and dates, and what Python's `str` makes of them.
//!
//! Digits are handled as text, which is exact up to 15 of them and keeps float code off the page.

use super::typing::{all_digits, is_true, not_finite, unsigned};
use super::{Kind, Node};
use crate::text::Text;

impl Node {
    /// Python's `str` of the value that PyYAML builds: `True` for `yes`, `493` for `0755`. A string
    /// is [`Node::text`]. A collection, or a number too long to be sure of, is a hole.
    pub fn python_str(&self) -> Text {
        let text = self.string();
        let value = match self.kind() {
            Kind::String => return self.text(),
            Kind::List | Kind::Map => None,
            Kind::Null => Some("None".to_owned()),
            Kind::Bool => Some(if is_true(&text) { "True" } else { "False" }.to_owned()),
            _ if self.tag() == Some("!!float") && all_digits(&text) => {
                Decimal::parse(&text).and_then(|number| number.repr())
            }
            _ => resolve(&text).1,
        };
        match value {
            Some(value) if value == text => self.text(),
            Some(value) => Text::decoded(&value, &self.text()),
            None => self.unknown(),
        }
    }
}

/// The type of a plain scalar that is neither null nor a boolean, and its `str` where that is known.
pub(super) fn resolve(text: &str) -> (Kind, Option<String>) {
    if text == "=" || text == "<<" {
        return (Kind::Invalid, None);
    }
    if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        return (Kind::String, None);
    }
    if let Some(name) = not_finite(text) {
        return (Kind::Number, Some(name.to_owned()));
    }
    if let Some(stamp) = Timestamp::parse(text).filter(|stamp| stamp.is_pyyaml(text)) {
        return if stamp.exists() {
            (Kind::Date, Some(stamp.repr()))
        } else {
            (Kind::Invalid, None)
        };
    }
    let magnitude = unsigned(text);
    if matches!(magnitude.trim_end_matches('_'), "0x" | "0b") && magnitude.ends_with('_') {
        return (Kind::Invalid, None);
    }
    let number = if text.contains('.') { float(text) } else { integer(magnitude) };
    let signed = |value: String| {
        if text.starts_with('-') && value != "0" { format!("-{value}") } else { value }
    };
    number.map_or((Kind::String, None), |value| (Kind::Number, value.map(signed)))
}

fn is_digit_run(text: &str, radix: u32) -> bool {
    text.chars().all(|c| c == '_' || c.is_digit(radix))
}

/// `None` if it is no integer, and `Some(None)` if it is too large to work out.
fn integer(text: &str) -> Option<Option<String>> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x', _, ..] => (&text[2..], 16),
        [b'0', b'b', _, ..] => (&text[2..], 2),
        [b'0', ..] => (text, 8),
        [b'1'..=b'9', ..] if text.contains(':') => {
            return Some(sexagesimal(text)?.map(|value| value.to_string()));
        }
        [b'1'..=b'9', ..] => return is_digit_run(text, 10).then(|| Some(text.replace('_', ""))),
        _ => return None,
    };
    let value =
        || u64::from_str_radix(&digits.replace('_', ""), radix).ok().map(|value| value.to_string());
    is_digit_run(digits, radix).then(value)
}

fn sexagesimal(text: &str) -> Option<Option<u64>> {
    let (first, rest) = text.split_once(':')?;
    let mut value = is_digit_run(first, 10).then(|| first.replace('_', "").parse::<u64>().ok())?;
    for part in rest.split(':') {
        let digit: u64 =
            part.parse().ok().filter(|&digit| digit < 60 && part.len() < 3 && all_digits(part))?;
        value = value.and_then(|value| value.checked_mul(60)?.checked_add(digit));
    }
    Some(value)
}

/// YAML 1.1 wants a dot, and a sign on the exponent: `1e3` and `1.0e3` are strings.
fn float(text: &str) -> Option<Option<String>> {
    let magnitude = unsigned(text);
    let (mantissa, exponent) = magnitude.split_once(['e', 'E']).unwrap_or((magnitude, "+0"));
    let (whole, fraction) = mantissa.split_once('.')?;
    let starts_well = if whole.is_empty() {
        text == magnitude && fraction.starts_with(|c: char| c.is_ascii_digit())
    } else {
        whole.starts_with(|c: char| c.is_ascii_digit())
    };
    if !starts_well
        || !is_digit_run(fraction, 10)
        || !exponent.starts_with(['+', '-'])
        || exponent.contains('_')
    {
        return None;
    }
    if whole.contains(':') && mantissa == magnitude {
        // Python adds the parts as floats, which is exact only for these fractions.
        let exact = ["", "5", "25", "75"].contains(&fraction.trim_end_matches('0'));
        let sum = sexagesimal(whole)?.filter(|_| exact);
        return Some(sum.and_then(|sum| Decimal::parse(&format!("{sum}.{fraction}"))?.repr()));
    }
    Decimal::parse(&magnitude.replace('_', "")).map(|number| number.repr())
}

/// `0.digits` times ten to the power `point`. Zero has no digits.
pub(super) struct Decimal {
    pub digits: String,
    pub point: i64,
}

impl Decimal {
    /// Digits with an optional dot and exponent, and no sign.
    pub fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        let power = unsigned(exponent);
        if all.is_empty() || power.is_empty() || !all_digits(&all) || !all_digits(power) {
            return None;
        }
        let power = i64::from(power.parse().unwrap_or(u32::MAX));
        let power = if exponent.starts_with('-') { -power } else { power };
        let significant = all.trim_start_matches('0');
        let point = significant.len() as i64 - fraction.len() as i64 + power;
        Some(Self { digits: significant.trim_end_matches('0').to_owned(), point })
    }

    fn repr(&self) -> Option<String> {
        let (digits, point) = (&self.digits, self.point);
        let zeros = |count: i64| "0".repeat(count as usize);
        Some(match point {
            _ if digits.is_empty() || point < -330 => "0.0".to_owned(),
            310.. => "inf".to_owned(),
            _ if digits.len() > 15 || !(-300..309).contains(&point) => return None,
            -3..=0 => format!("0.{}{digits}", zeros(-point)),
            1..=16 => match digits.split_at_checked(point as usize) {
                Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
                _ => format!("{digits}{}.0", zeros(point - digits.len() as i64)),
            },
            _ => {
                let dot = if digits.len() > 1 { "." } else { "" };
                format!("{}{dot}{}e{:+03}", &digits[..1], &digits[1..], point - 1)
            }
        })
    }
}

pub(super) struct Timestamp<'a> {
    date: [u32; 3],
    pub time: Option<[u32; 3]>,
    /// The time as written, without its fraction and zone.
    clock: &'a str,
    fraction: &'a str,
    pub zone: &'a str,
}

impl<'a> Timestamp<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (date, rest) = text.split_once(['T', 't', ' ', '\t']).unwrap_or((text, ""));
        let numbers = three(date, '-', 4).filter(|_| date.find('-') == Some(4))?;
        let rest =
            if text[date.len()..].starts_with(['T', 't']) { rest } else { rest.trim_start() };
        let (clock, zone) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_digit() && !":.".contains(c)).unwrap_or(rest.len()),
        );
        let (clock, fraction) = clock.split_once('.').unwrap_or((clock, ""));
        let time = if date == text { None } else { Some(three(clock, ':', 2)?) };
        all_digits(fraction).then_some(Self { date: numbers, time, clock, fraction, zone })
    }

    fn is_pyyaml(&self, text: &str) -> bool {
        let padded = self.clock.split(':').skip(1).all(|part| part.len() == 2);
        let zoned = self.zone.is_empty() || self.offset().is_some();
        if self.time.is_some() { padded && zoned } else { text.len() == 10 }
    }

    /// Minutes east of UTC.
    fn offset(&self) -> Option<i32> {
        let zone = self.zone.trim_start();
        let clock = if zone == "Z" { "0" } else { zone.strip_prefix(['+', '-'])? };
        let (hours, minutes) = clock.split_once(':').unwrap_or((clock, "00"));
        let valid =
            hours.len() < 3 && minutes.len() == 2 && all_digits(hours) && all_digits(minutes);
        let total =
            hours.parse::<u32>().ok().filter(|_| valid)? * 60 + minutes.parse::<u32>().ok()?;
        Some(if zone.starts_with('-') { -(total as i32) } else { total as i32 })
    }

    pub fn exists(&self) -> bool {
        let ([year, month, day], [hour, minute, second]) =
            (self.date, self.time.unwrap_or_default());
        let days = match month {
            2 => 28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => 0,
        };
        let in_a_day =
            hour < 24 && minute < 60 && second < 60 && self.offset().unwrap_or(0).abs() < 24 * 60;
        year > 0 && (1..=days).contains(&day) && in_a_day
    }

    fn repr(&self) -> String {
        let [year, month, day] = self.date;
        let mut text = format!("{year:04}-{month:02}-{day:02}");
        if let Some([hour, minute, second]) = self.time {
            text += &format!(" {hour:02}:{minute:02}:{second:02}");
        }
        if self.fraction.bytes().take(6).any(|digit| digit != b'0') {
            text += &format!(".{:0<6.6}", self.fraction);
        }
        if let Some(offset) = self.offset() {
            let sign = if offset < 0 { '-' } else { '+' };
            text += &format!("{sign}{:02}:{:02}", offset.abs() / 60, offset.abs() % 60);
        }
        text
    }
}

/// Three numbers: the first of up to `first_width` digits, the others of up to two.
fn three(text: &str, separator: char, first_width: usize) -> Option<[u32; 3]> {
    let mut parts = text.split(separator);
    let mut next =
        |width| parts.next().filter(|part| part.len() <= width && all_digits(part))?.parse().ok();
    let numbers = [next(first_width)?, next(2)?, next(2)?];
    parts.next().is_none().then_some(numbers)
}
