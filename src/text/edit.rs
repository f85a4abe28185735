//! Changes to the pasted input.

use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub with: String,
}

/// `input` with the edits made, or `None` if two of them overlap. An edit given twice is made once,
/// and insertions at one place keep their order.
pub fn apply(input: &str, edits: &[Edit]) -> Option<String> {
    let mut ordered: Vec<&Edit> = edits.iter().collect();
    ordered.sort_by_key(|edit| edit.span);
    ordered.dedup();
    let mut output = String::with_capacity(input.len());
    let mut copied = 0;
    for edit in ordered {
        output.push_str(input.get(copied..edit.span.start)?);
        output.push_str(&edit.with);
        copied = edit.span.end;
    }
    output.push_str(input.get(copied..)?);
    Some(output)
}
