//! The work of each shape that the page downloads later. Its evidence is looked for at once.

use super::lines::Line;
use super::{
    Peeling, describe, diff, flattened, gutter, logs, markdown, prompt, prose, story, template,
};
use crate::deferred::later;
use crate::text::Text;

later! {
    get fn unquoted(text: &Text, first: Line<'_>, peeling: &mut Peeling<'_>) -> Option<Text> {
        markdown::unquoted(text, first, peeling)
    }
    get fn fenced_code(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
        markdown::fenced_code(text, peeling)
    }
    get fn uncoloured(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
        gutter::uncoloured(text, peeling)
    }
    get fn unnumbered(text: &Text, first: Line<'_>, peeling: &mut Peeling<'_>) -> Option<Text> {
        gutter::unnumbered(text, first, peeling)
    }
    get fn log_messages(text: &Text, first: Line<'_>, peeling: &mut Peeling<'_>) -> Option<Text> {
        gutter::log_messages(text, first, peeling)
    }
    get fn told_configs(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
        story::told_configs(text, peeling)
    }
    get fn told_fragments(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
        story::told_fragments(text, peeling)
    }
    get fn typed_or_shown(text: &Text, start: usize, peeling: &mut Peeling<'_>) -> Option<Text> {
        prompt::typed_or_shown(text, start, peeling)
    }
    get fn new_hunks(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
        diff::new_hunks(text, peeling)
    }
    get fn bare_diff(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
        diff::bare(text, peeling)
    }
    get fn rewritten_log(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
        logs::rewritten(text, peeling)
    }
    get fn described(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
        describe::described(text, peeling)
    }
    get fn unmarked(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
        prose::unmarked(text, peeling)
    }
    get fn rebuilt(text: &Text, sign: Line<'_>, peeling: &mut Peeling<'_>) -> Option<Text> {
        flattened::rebuilt(text, sign, peeling)
    }
    get fn rendered_if_template(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
        template::rendered_if_template(text, peeling)
    }
}
