//! What the library promises its callers, beyond the answers that the cases check.

use argvlens::{
    Analysis, Engine, Error, Extent, Options, Reader, Severity, Source, Span, Target, Verdict,
    analyze, convert, fix, limits, to_json,
};
use serde::Serialize;
use serde_json::{Value, json};

const FAULTY: &str = "- command: probe a\n- command: probe b | probe c\n";

fn read(input: &str) -> Analysis {
    Analysis::new(input, &Options::default())
}

fn target(id: &str) -> Target {
    Target::from_id(id).unwrap()
}

/// Compiles only for data that is owned, `Send` and serialisable.
fn json_from_another_thread(value: impl Serialize + Send + 'static) -> Value {
    std::thread::spawn(move || json!(value)).join().unwrap()
}

#[test]
fn results_outlive_their_analysis_and_cross_threads() {
    let analysis = read(FAULTY);
    let equivalent = analysis.equivalent(0, target("argv"), false);
    let results =
        (analysis.report(), analysis.trace(0, Extent::ALL), analysis.fixes(0), equivalent);
    drop(analysis);
    let json = json_from_another_thread(results);
    assert_eq!(json[0]["commands"][0]["argv"], json!(["probe", "a"]));
    assert_eq!(json[1]["argv"][1]["sources"], json!([{"start": 17, "end": 18}]));
    assert_eq!(json[2][0]["edits"][0]["with"], "shell");
    assert_eq!(json[3]["verdict"], "same");
}

#[test]
fn an_index_out_of_range_gives_nothing() {
    for (input, index) in [("", 0), (FAULTY, 2), (FAULTY, usize::MAX)] {
        let analysis = read(input);
        assert_eq!(analysis.heading(index), None);
        assert_eq!(analysis.command(index), None);
        assert_eq!(analysis.trace(index, Extent::ALL), None);
        assert_eq!(analysis.colours(index), []);
        assert_eq!(analysis.fixes(index), []);
        assert_eq!(analysis.equivalent(index, target("puppet"), false), None);
        assert_eq!(analysis.traced_equivalent(index, target("puppet"), true, Extent::ALL), None);
        assert!(analysis.mended(index).is_none());
        assert_eq!(analysis.command_at(usize::MAX), None);
        assert_eq!(analysis.commands_in(Span::new(usize::MAX, 0)).next(), None);
    }
}

#[test]
fn a_wrong_id_or_too_much_input_is_an_error() {
    let mistyped = Options { from: Some("ansibel".to_owned()), ..Options::default() };
    assert_eq!(analyze("a", &mistyped), Err(Error::UnknownFormat("ansibel".to_owned())));
    let options = Options::default();
    assert_eq!(convert("a", "shell/x", &options), Err(Error::UnknownFormat("shell/x".to_owned())));
    assert!(matches!(fix(&" ".repeat(limits::INPUT_BYTES + 1), &options), Err(Error::Limit(_))));
}

#[test]
fn every_command_is_converted_in_order() {
    let equivalents = convert(FAULTY, "shell", &Options::default()).unwrap();
    let got = Vec::from_iter(equivalents.iter().map(|it| (&*it.text, it.verdict)));
    assert_eq!(got, [("probe a\n", Verdict::Same), ("probe b '|' probe c\n", Verdict::Same)]);
}

#[test]
fn a_finding_belongs_to_the_innermost_command() {
    let analysis = read(
        "exec { 'a':\n  command => '/bin/probe a',\n  onlyif => '/bin/probe && [[ -f x ]]',\n}\n",
    );
    let report = analysis.report();
    let guard = report.commands.iter().position(|command| command.line == 3).unwrap();
    assert_eq!(Vec::from_iter(report.findings.iter().map(|it| it.command)), [Some(guard)]);
    assert_eq!(analysis.first_in_trouble(), Some(guard));
    assert_eq!(analysis.heading(guard).unwrap().severity, Some(Severity::Error));
    assert_eq!(analysis.heading(1 - guard).unwrap().severity, None);
}

#[test]
fn findings_on_one_line_each_get_their_command_and_column() {
    let task = r#"{"shell": "é; [[ -f x ]]"}"#;
    let input = format!("[{task}, {task}]");
    let options = Options { from: Some("ansible".to_owned()), ..Options::default() };
    let findings = analyze(&input, &options).unwrap().findings;
    let got = Vec::from_iter(findings.iter().map(|it| (it.command, it.line, it.column)));
    assert_eq!(got, [(Some(0), 1, 16), (Some(1), 1, 44)]);
}

#[test]
fn an_ignored_finding_is_marked_and_not_fixed() {
    let ignored = "# argvlens: ignore shell-syntax-without-shell\n- command: probe a | probe\n";
    let analysis = read(&format!("- command: probe b | probe\n{ignored}"));
    assert_eq!(Vec::from_iter(analysis.findings().iter().map(|it| it.ignored)), [false, true]);
    assert_eq!(analysis.fixed(), format!("- shell: probe b | probe\n{ignored}"));
}

#[test]
fn a_syntax_error_in_a_template_file_is_only_a_note() {
    let options = Options { from: Some("shell".to_owned()), ..Options::default() };
    let severity = |source| {
        let analysis = Reader::new("probe <%= @a %>\nfi\n", source, &options).finish();
        analysis.findings().iter().find(|it| it.rule == "syntax-error").unwrap().severity
    };
    assert_eq!(severity(Source::Template(Engine::Erb)), Severity::Note);
    assert_eq!(severity(Source::Paste), Severity::Error);
}

#[test]
fn reading_in_steps_gives_the_same_report() {
    let stream = [FAULTY; 3].join("---\n");
    let mut reader = Reader::new(&stream, Source::Paste, &Options::default());
    assert_eq!(std::iter::repeat_with(|| reader.step()).take_while(|more| *more).count(), 3);
    assert_eq!(reader.finish().report(), read(&stream).report());
}

#[test]
fn a_trace_stops_at_its_extent_and_says_so() {
    let analysis = read("export A=1 B=2; probe a; probe b; probe c");
    let part = analysis.trace(0, Extent { processes: 3, variables: 1 }).unwrap();
    assert_eq!((part.walk().count(), part.cut), (3, true));
    assert_eq!(part.walk().last().unwrap().env.len(), 1);
    let whole = analysis.trace(0, Extent::ALL).unwrap();
    assert_eq!((whole.walk().filter(|process| process.in_runs).count(), whole.cut), (3, false));
    assert_eq!(whole.walk().last().unwrap().env.len(), 2);
}

#[test]
fn a_word_maps_to_the_input_and_to_its_twin_in_another_format() {
    let input = "- command: probe \"{{ dir }}/log\"\n";
    let analysis = read(input);
    let word = analysis.trace(0, Extent::ALL).unwrap().argv.unwrap().remove(1);
    assert_eq!((&*word.text, word.known()), ("{{ dir }}/log", None));
    let at = input.find("log").unwrap();
    let lit = word.ranges_from(Span::new(at, at + 2)).map(|range| &word.text[range]);
    assert_eq!(Vec::from_iter(lit), ["lo"]);
    let written = analysis.traced_equivalent(0, target("terraform-kubernetes"), false, Extent::ALL);
    let argv = written.unwrap().1.unwrap().argv.unwrap();
    assert_eq!(Vec::from_iter(argv.iter().map(|other| other.matches(&word))), [false, true]);
}

#[test]
fn json_has_an_argv_a_line_and_nothing_invisible() {
    let command = read("probe \"$a\" '\u{202e}\u{1b}\u{8}\"'").command(0).unwrap();
    let text = to_json(&command).unwrap();
    let argv = r#"["probe", {"unknown": "$a"}, "\u202E\u001B\u0008\""]"#;
    assert!(
        text.ends_with(&format!("\"argv\": {argv},\n  \"runs\": [\n    {argv}\n  ]\n}}")),
        "{text}"
    );
    assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), json!(command));
}

#[test]
fn a_task_in_a_handlers_folder_runs_only_when_notified() {
    let puppet = argvlens::Target::from_id("puppet/exec").unwrap();
    let is_handler = |path: &str| {
        let text = "- name: Reload\n  ansible.builtin.command: /bin/probe\n";
        let reader = argvlens::Reader::of_file(path.as_ref(), text, &Options::default());
        reader.finish().equivalent(0, puppet, false).unwrap().text.contains("refreshonly => true")
    };
    assert!(is_handler("roles/web/handlers/main.yml"));
    assert!(!is_handler("roles/handlers/tasks/main.yml"));
}

#[test]
fn an_exec_whose_title_has_a_line_of_its_own_is_not_listed_as_unread() {
    let text = "exec {\n  # First.\n  'one':\n    command => '/bin/probe';\n}\n";
    let analysis = Analysis::new(text, &Options::default());
    assert_eq!(analysis.command_count(), 1);
    assert_eq!(analysis.unread_lines(), Vec::<String>::new());
}

#[test]
fn folders_whose_names_a_label_cannot_hold_keep_their_own_claims() {
    let long = "a-very-long-folder/".repeat(4);
    let folders = [format!("{long}msp"), format!("{long}tls")];
    let mounts: String =
        folders.iter().zip(0..).map(|(it, n)| format!("    - ./{it}:/mnt/{n}\n")).collect();
    let text =
        format!("services:\n  a:\n    image: a\n    command: [probe]\n    volumes:\n{mounts}");
    let target = argvlens::Target::from_id("kubernetes/auto").unwrap();
    let written = Analysis::new(&text, &Options::default()).equivalent(0, target, true).unwrap();
    let claims = written.text.lines().filter_map(|line| line.trim().strip_prefix("claimName: "));
    let claims: std::collections::BTreeSet<&str> = claims.collect();
    assert_eq!(claims.len(), folders.len());
    for claim in claims {
        let claim = claim.trim_matches('"');
        assert!(claim.len() <= 63 && written.summary.contains(&format!("`{claim}` is given")));
    }
}
