//! Each condition of `docs/fixes.md`, as a property of every case that has a fix. Most are tried on
//! seeded variants, which put something in the fix's way.

use std::sync::LazyLock;

use argvlens::{Analysis, Finding, Options, Severity, Span, apply};
use fastrand::Rng;

use crate::support::Failures;
use crate::{cases, reported};

/// Rules whose fault is that the tool takes some text for a reference.
const ESCAPING: [&str; 2] = ["outer-layer-expands", "template-delimiter-clash"];

#[derive(Clone)]
struct Input {
    text: String,
    options: Options,
    format: &'static str,
    /// Where its first fix makes its edits.
    edited: Span,
}

static INPUTS: LazyLock<Vec<Input>> = LazyLock::new(|| {
    let ours = cases::files().into_iter().flat_map(|(_, cases)| cases);
    let theirs = reported::FILES.into_iter().flat_map(reported::load);
    let all = ours
        .map(|case| (case.options(), case.input))
        .chain(theirs.map(|case| (Options::default(), case.input)));
    let with_a_fix = |(options, text): (Options, String)| {
        let analysis = Analysis::new(&text, &options);
        let fix = (0..analysis.findings().len()).flat_map(|it| analysis.fixes(it)).next()?;
        let edited = fix.edits.iter().map(|edit| edit.span).reduce(Span::cover)?;
        Some(Input { format: analysis.format().id(), text, options, edited })
    };
    all.filter_map(with_a_fix).collect()
});

impl Input {
    fn read(&self, text: &str) -> Analysis {
        Analysis::new(text, &self.options)
    }

    /// One of the lines that the fix edits, with its line break.
    fn edited_line(&self, random: &mut Rng) -> Span {
        let at = random.usize(self.edited.start..=self.edited.end);
        let bytes = self.text.as_bytes();
        let start = bytes[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        Span::new(
            start,
            start + self.text[start..].split_inclusive('\n').next().map_or(0, str::len),
        )
    }

    fn with(&self, span: Span, new: &str) -> String {
        [&self.text[..span.start], new, &self.text[span.end..]].concat()
    }
}

/// Holds `property` of each fix that is offered for each variant, and that there are `least` such.
fn for_each_fix(
    least: usize,
    variant: impl Fn(&Input, &mut Rng) -> Option<String>,
    property: impl Fn(&Analysis, &Finding, &Analysis) -> bool,
) {
    let (mut failures, mut tried) = (Failures::default(), 0);
    for (seed, input) in (0..).zip(INPUTS.iter()) {
        let Some(text) = variant(input, &mut Rng::with_seed(seed)) else { continue };
        let before = input.read(&text);
        for (index, finding) in before.findings().iter().enumerate() {
            for fix in before.fixes(index) {
                let fixed = apply(&text, &fix.edits).unwrap();
                let holds = property(&before, finding, &input.read(&fixed));
                failures.expect(&format!("{text:?} became {fixed:?}"), &holds, &true);
                tried += 1;
            }
        }
    }
    failures.finish();
    assert!(tried >= least, "only {tried} fixes were offered");
}

fn as_it_is(input: &Input, _: &mut Rng) -> Option<String> {
    Some(input.text.clone())
}

#[test]
fn a_comment_stays() {
    const COMMENT: &str = "# keep me";
    let commented = |input: &Input, random: &mut Rng| {
        let line = input.edited_line(random);
        let text = &input.text[line.range()];
        let margin = &text[..text.len() - text.trim_start_matches(' ').len()];
        if random.bool() {
            return Some(input.with(line, &format!("{margin}{COMMENT}\n{text}")));
        }
        Some(input.with(line, &format!("{} {COMMENT}\n", text.trim_end())))
    };
    for_each_fix(150, commented, |_, _, after| after.input().contains(COMMENT));
}

#[test]
fn line_endings_stay() {
    let with_crlf = |input: &Input, _: &mut Rng| {
        let is_lf = input.text.contains('\n') && !input.text.contains('\r');
        is_lf.then(|| input.text.replace('\n', "\r\n"))
    };
    for_each_fix(150, with_crlf, |_, finding, after| {
        let others = after.input().replace("\r\n", "");
        finding.rule == "invisible-characters" || !others.contains(['\r', '\n'])
    });
}

#[test]
fn a_templates_branch_keeps_its_item() {
    const BRANCH: [&str; 3] = ["{{- if .Values.on }}", "- --kept", "{{- end }}"];
    let with_branch = |input: &Input, random: &mut Rng| {
        let line = input.edited_line(random);
        let text = &input.text[line.range()];
        let (margin, _) = text.split_once("- ").filter(|(margin, _)| margin.trim().is_empty())?;
        let branch = BRANCH.map(|added| format!("{margin}{added}\n")).concat();
        let is_chart = input.format == "kubernetes" && text.ends_with('\n');
        is_chart.then(|| input.with(line, &format!("{text}{branch}")))
    };
    for_each_fix(5, with_branch, |_, _, after| {
        let lines: Vec<&str> = after.input().lines().map(str::trim).collect();
        lines.windows(3).any(|three| three == BRANCH)
    });
}

#[test]
fn a_reference_stays_live_whether_or_not_it_has_a_value() {
    let with_reference = |input: &Input, random: &mut Rng| {
        let reference = match input.format {
            "ansible" => "{{ kept }}",
            "compose" => "${kept}",
            "github-actions" => "${{ inputs.kept }}",
            "kubernetes" => "{{ .Values.kept }}",
            "terraform" => "${var.kept}",
            _ => return None,
        };
        let line = input.edited_line(random);
        let is_word_end = |at: &usize| {
            input.text.as_bytes()[*at - 1].is_ascii_lowercase()
                && input.text.as_bytes()[*at] == b' '
        };
        let at = random.choice(Vec::from_iter((line.start + 1..line.end).filter(is_word_end)))?;
        Some(input.with(Span::new(at, at), reference))
    };
    let name = |analysis: &Analysis| {
        analysis.values().iter().map(|value| value.name.clone()).find(|name| name.ends_with("kept"))
    };
    for_each_fix(30, with_reference, |before, finding, after| {
        let Some(kept) = name(before).filter(|_| !ESCAPING.contains(&finding.rule)) else {
            return true;
        };
        let values = [(kept, "given".to_owned())].into();
        let filled = Analysis::new(before.input(), &Options { values, ..before.options().clone() });
        name(after).is_some() && !filled.fixed().contains("given")
    });
}

#[test]
fn bash_is_not_named_in_an_image_that_lacks_it() {
    let bashisms = ["cat <<< a", "a=(b c)", "mkdir {a,b}", "declare x", "a |& b", "echo ${x^^}"];
    let forms = [
        "FROM alpine:3.20\nRUN SCRIPT\n",
        "containers:\n- image: busybox\n  command: [sh, -c, 'SCRIPT']\n",
        "services:\n  a:\n    image: alpine\n    healthcheck:\n      test: [CMD-SHELL, 'SCRIPT']\n",
        "job:\n  image: alpine\n  script:\n    - SCRIPT\n",
    ];
    for form in forms {
        for script in bashisms {
            let analysis = Analysis::new(&form.replace("SCRIPT", script), &Options::default());
            let mut fixes = (0..analysis.findings().len()).flat_map(|it| analysis.fixes(it));
            assert!(fixes.all(|fix| fix.edits.iter().all(|edit| !edit.with.contains("bash"))));
        }
    }
}

#[test]
fn a_command_far_from_the_fault_runs_what_it_ran() {
    let with_bystander = |input: &Input, _: &mut Rng| {
        let bystander = match input.format {
            "ansible" if input.text.starts_with("- ") => "- shell: bystander {a,b} 'c d'",
            "crontab" => "0 0 * * * bystander {a,b} 'c d'",
            "dockerfile" => "RUN bystander {a,b} 'c d'",
            "puppet" => "exec { 'other': command => \"/bin/bystander 'c d'\" }",
            _ => return None,
        };
        let ignore = "# argvlens: ignore bashism-under-sh";
        Some(format!("{}\n{ignore}\n{bystander}\n", input.text.trim_end()))
    };
    let bystander = |analysis: &Analysis| {
        let mut runs = analysis.report().commands.into_iter().flat_map(|command| command.runs);
        runs.find(|argv| argv[0].written().ends_with("bystander"))
    };
    for_each_fix(50, with_bystander, |before, finding, after| {
        finding.ignored || bystander(before).is_none() || bystander(before) == bystander(after)
    });
}

#[test]
fn a_variable_is_expanded_on_the_same_side_of_ssh() {
    let mut random = Rng::with_seed(1);
    let mut mended = 0;
    for _ in 0..40 {
        let mut words = ["'two words'", "\"$HERE\"", "'$THERE'", "-v", "\\$FAR"];
        random.shuffle(&mut words);
        let text = format!("#!/bin/bash\nHERE=local\nssh host probe {}\n", words.join(" "));
        let fixed = Analysis::new(&text, &Options::default()).fixed();
        let report = Analysis::new(&fixed, &Options::default()).report();
        let sent = report.commands[0].runs.iter().find(|argv| argv[0] == "ssh").unwrap();
        let sent = sent.iter().map(|word| word.written()).collect::<Vec<_>>().join(" ");
        assert!(["local", "$THERE", "$FAR"].iter().all(|it| sent.contains(it)), "{fixed}");
        mended += usize::from(fixed != text);
    }
    assert!(mended >= 20, "{mended}");
}

#[test]
fn the_fault_is_gone() {
    for_each_fix(200, as_it_is, |before, finding, after| {
        let is_alike = |it: &&Finding| it.rule == finding.rule && it.severity >= finding.severity;
        let count = |analysis: &Analysis| analysis.findings().iter().filter(is_alike).count();
        // One syntax error can hide the next, and only one value of a script gets a note.
        let may_hide_others = finding.rule == "syntax-error" || finding.severity == Severity::Note;
        let is_still_there = after
            .findings()
            .iter()
            .filter(is_alike)
            .any(|it| it.span.start == finding.span.start && it.message == finding.message);
        count(after) < count(before) || (may_hide_others && !is_still_there)
    });
}

#[test]
fn a_second_run_changes_nothing() {
    let mut failures = Failures::default();
    for input in INPUTS.iter() {
        let once = input.read(&input.text).fixed();
        failures.expect(&input.text, &input.read(&once).fixed(), &once);
    }
    failures.finish();
}

/// The tasks are shuffled, and some have a proposal that does harm.
#[test]
fn fixes_that_are_checked_together_come_out_as_they_do_alone() {
    let is_one_task = |input: &&Input| {
        let is_task = |line: &str| line.starts_with("- ");
        input.format == "ansible"
            && input.options == Options::default()
            && is_task(&input.text)
            && input.text.ends_with('\n')
            && !["hosts:", "set_fact", "register", "\r"].iter().any(|it| input.text.contains(it))
            && serde_yaml::from_str::<serde_yaml::Value>(&input.text).is_ok()
    };
    let mut tasks: Vec<&Input> = INPUTS.iter().filter(is_one_task).collect();
    Rng::with_seed(1).shuffle(&mut tasks);
    let playbook: String = tasks.iter().map(|task| task.text.as_str()).collect();
    let alone: String = tasks.iter().map(|task| task.read(&task.text).fixed()).collect();
    assert!(tasks.len() >= 20);
    assert_eq!(Analysis::new(&playbook, &Options::default()).fixed(), alone);
}

#[test]
fn hundreds_of_faults_in_one_script_are_all_mended() {
    let script = |line: &str| format!("#!/bin/bash\n{}", format!("{line}\n").repeat(450));
    let analysis = Analysis::new(&script("sudo probe > /etc/a"), &Options::default());
    assert_eq!(analysis.fixed(), script("sudo probe | sudo tee /etc/a > /dev/null"));
}

#[test]
fn a_fault_with_no_fix_says_what_to_do() {
    let text = "command:\n- serve\n{{- if .Values.on }}\n- -v\n{{- end }}\n- '>'\n- /log\n";
    let analysis = Analysis::new(text, &Options::default());
    assert_eq!(analysis.fixes(0), []);
    let advice = analysis.by_hand(0).unwrap();
    assert!(advice.contains("`sh -c`") && advice.contains("template"), "{advice}");
}

#[test]
fn one_edit_that_many_findings_propose_is_offered_to_each_and_made_once() {
    let rule = |index| format!("t{index}:\n\tprobe <(probe {index})\n");
    let rules: String = (0..2000).map(rule).collect();
    let analysis = Analysis::new(&format!(".PHONY: all\n{rules}"), &Options::default());
    assert_eq!(analysis.findings().len(), 2000);
    for finding in 0..2000 {
        assert!(!analysis.fixes(finding).is_empty(), "finding {finding} has no fix");
    }
    let fixed = analysis.fixed();
    assert_eq!(fixed.matches("SHELL").count(), 1);
    assert!(fixed.ends_with(&rules));
}
