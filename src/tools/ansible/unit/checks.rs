//! A task whose `when` asks about an earlier command or `stat`, as one unit with a guard or a test
//! for a file.

use std::rc::Rc;

use super::clauses::Clause;
use super::question::{self, Asked, Question};
use super::{Keywords, condition};
use crate::command::{Accepted, Check, Command, FileTest, Passes, Role, Setting, Success, Unit};
use crate::syntax::yaml::Node;
use crate::text::{Map, Text, Variable, identifiers, limits, listed, sort_by_key};
use crate::tools::ansible::variables::{Trust, Variables};
use crate::tools::ansible::{free_form, outcome, short_name};

/// The keywords that decide on which machine a task runs, and how it gets there.
const PLACING: &str = "delegate_to run_once connection remote_user become_method become_flags";
/// What a task has only so as to be a check.
const OF_A_CHECK: &str = "register changed_when check_mode";
/// A test of more statuses than this is no longer plain in shell.
const MOST_STATUSES: usize = 8;

/// The tasks so far, as far as a later one may ask about them.
#[derive(Default)]
pub struct Earlier {
    results: Map<String, Registered>,
    /// How many tasks there have been that may change something.
    changes: usize,
}

struct Registered {
    task: Node,
    keywords: Keywords,
    /// The index of its command. A `stat` has none.
    command: Option<usize>,
    /// [`Earlier::changes`] just after it.
    changes: usize,
}

/// A task that has been read as a unit of its own.
pub struct Asking<'t> {
    pub task: &'t Node,
    pub keywords: &'t Keywords,
    pub command: Command,
    pub unit: Unit,
}

struct Guard<'e> {
    result: &'e str,
    registered: &'e Registered,
    index: usize,
    success: Success,
    passes: Passes,
    /// The indices of the clauses that it stands for.
    clauses: Vec<usize>,
}

impl Earlier {
    /// Takes in a task that has been read.
    pub fn add(&mut self, task: &Node, keywords: Keywords, command: Option<usize>) {
        let is_stat = stat_arguments(&keywords).is_some();
        let only_looks = is_stat
            || changes_nothing(&keywords)
            || has_module(&keywords, "debug set_fact assert fail").is_some();
        self.changes += usize::from(!only_looks);
        let Some(name) = task.get("register").map(|name| name.string().into_owned()) else {
            return;
        };
        let repeats = keywords.0.iter().any(|(key, _)| key == "loop" || key.starts_with("with_"));
        if repeats || (command.is_none() && !is_stat) {
            self.results.swap_remove(&name);
            return;
        }
        let registered =
            Registered { task: task.clone(), keywords, command, changes: self.changes };
        self.results.insert(name, registered);
    }

    /// For tasks that do not simply run after those so far.
    pub fn forget(&mut self) {
        self.results.clear();
    }

    /// The task's command, in a unit with all that can stand for a clause of its `when`.
    pub fn join(&self, mut asking: Asking<'_>, variables: &mut Variables<'_, '_>) -> Command {
        let clauses = Clause::all(asking.keywords).unwrap_or_default();
        let mut guards = Vec::new();
        if !asking.unit.has(Setting::Loop) && clauses.len() <= limits::ATTRIBUTES {
            guards = self.answer(&clauses, &mut asking, variables);
        }
        let unit = Rc::new(asking.unit);
        for Guard { index, success, passes, .. } in guards {
            let command = &mut variables.reading.commands[index];
            command.check = Some(Rc::new(Check { unit: command.unit.clone(), success }));
            (command.unit, command.role, command.passes) = (unit.clone(), Role::Guard, passes);
        }
        asking.command.of_unit(&unit, Role::Main)
    }

    /// Gives the unit its tests for files and the rest of its condition, and returns its guards.
    fn answer<'e>(
        &'e self,
        clauses: &[Clause],
        asking: &mut Asking<'_>,
        variables: &mut Variables<'_, '_>,
    ) -> Vec<Guard<'e>> {
        let mut asked_about: Map<&str, &Registered> = Map::default();
        for name in clauses.iter().flat_map(|clause| identifiers(clause.text())) {
            asked_about.extend(self.results.get_key_value(name).map(|(it, own)| (&**it, own)));
        }
        let (mut guards, mut answered) = (Vec::new(), Vec::new());
        for (result, registered) in asked_about {
            let Some((asked, own)) = only_question(clauses, result, variables) else { continue };
            if !registered.runs_whenever(clauses, asking.keywords) {
                continue;
            }
            if let Some(index) = registered.command {
                let check = &variables.reading.commands[index];
                let may_change = registered.keywords.flag("changed_when") != Some(false);
                if !may_change
                    && can_guard(check, asking)
                    && let Some((success, passes)) = success(asked, &registered.keywords)
                {
                    guards.push(Guard { result, registered, index, success, passes, clauses: own });
                }
            } else if registered.add_file_test(&asked, &mut asking.unit, variables).is_some() {
                asking.unit.assumptions.extend(self.nothing_changes(result, registered));
                answered.extend(own);
            }
        }
        if !guards.iter().all(|guard| has_no_other_reader(guard, &guards, asking.task, variables)) {
            guards.clear();
        }
        sort_by_key(&mut guards, |guard| guard.index);
        answered.extend(guards.iter().flat_map(|guard| &guard.clauses));
        if answered.is_empty() {
            return guards;
        }
        let open = clauses.iter().enumerate().filter(|(index, _)| !answered.contains(index));
        let open: Vec<&Clause> = open.map(|(_, clause)| clause).collect();
        asking.unit.settings.condition = condition::of(&open, asking.keywords, variables);
        if open.is_empty() {
            asking.unit.keys.retain(|key| key.setting != Setting::Condition);
        }
        // Puppet tries `unless` before `onlyif`.
        let keeps_order = guards.is_sorted_by_key(|guard| guard.passes == Passes::OnSuccess);
        // Those that the target tests before it comes to a guard.
        let mut before = clauses.len() - guards.iter().map(|it| it.clauses.len()).sum::<usize>();
        for guard in &guards {
            let check = &variables.reading.commands[guard.index];
            let own_clauses = Clause::all(&guard.registered.keywords).map_or(0, |all| all.len());
            let is_reached_alike = keeps_order
                && own_clauses == before
                && file_tests(&check.unit) == file_tests(&asking.unit);
            before += guard.clauses.len();
            take_in(guard, check, is_reached_alike, asking);
            asking.unit.assumptions.extend(self.nothing_changes(guard.result, guard.registered));
        }
        guards
    }

    /// The target looks only just before it runs the command.
    fn nothing_changes(&self, result: &str, registered: &Registered) -> Option<String> {
        let clause = || format!("no task since `{result}` was registered changes what it found");
        (registered.changes != self.changes).then(clause)
    }
}

impl Registered {
    /// Whether it runs wherever and whenever the task with these clauses and keywords does.
    fn runs_whenever(&self, clauses: &[Clause], keywords: &Keywords) -> bool {
        let is_shared = |own: &Clause| clauses.iter().any(|clause| clause.text() == own.text());
        let is_alike =
            |name| self.keywords.get(name).map(Node::raw) == keywords.get(name).map(Node::raw);
        Clause::all(&self.keywords).is_some_and(|own| own.iter().all(is_shared))
            && PLACING.split(' ').all(is_alike)
            && self.keywords.get("local_action").is_some() == keywords.get("local_action").is_some()
    }

    fn add_file_test(
        &self,
        asked: &Asked,
        unit: &mut Unit,
        variables: &mut Variables<'_, '_>,
    ) -> Option<()> {
        let (Question::Exists, must_exist) = *asked else { return None };
        let is_read_apart = self.keywords.get("vars").or(self.keywords.get("until")).is_some();
        if is_read_apart || (must_exist && unit.settings.removes.is_some()) {
            return None;
        }
        let offered = variables.reading.values.offered.len();
        let path =
            variables.quietly(&stat_path(stat_arguments(&self.keywords)?)?, Trust::Template)?;
        unit.defaulted.extend(Variable::names(variables.reading.values.defaulted_since(offered)));
        // The module expands variables and `~`, and starts from another directory.
        let is_absolute = path.as_str().starts_with('/') || path.hole_at(0).is_some();
        if !is_absolute || path.as_str().contains('$') {
            return None;
        }
        let test = FileTest { path, is_pattern: false };
        if must_exist {
            unit.settings.removes = Some(test);
            unit.add("when", Setting::Removes);
        } else {
            unit.settings.creates.push(test);
            unit.add("when", Setting::Creates);
        }
        Some(())
    }
}

/// The one thing that the clauses ask of a result, with the indices of all that mention it.
fn only_question(
    clauses: &[Clause],
    result: &str,
    variables: &mut Variables<'_, '_>,
) -> Option<(Asked, Vec<usize>)> {
    let (mut questions, mut indices) = (Vec::new(), Vec::new());
    for (index, clause) in clauses.iter().enumerate() {
        if identifiers(clause.text()).any(|name| name == result) {
            questions.push(question::read(clause, result, variables)?);
            indices.push(index);
        }
    }
    questions.retain(|asked| !matches!(asked, (Question::HasRun, true)));
    let [only] = <[Asked; 1]>::try_from(questions).ok()?;
    Some((only, indices))
}

fn has_no_other_reader(
    guard: &Guard<'_>,
    guards: &[Guard<'_>],
    task: &Node,
    variables: &Variables<'_, '_>,
) -> bool {
    let tasks = guards.iter().map(|it| &it.registered.task).chain([task]);
    let count = |when: Node| identifiers(when.raw()).filter(|it| *it == guard.result).count();
    let in_unit: usize = tasks.filter_map(|task| task.get("when")).map(count).sum();
    variables.readers.mentions(&guard.registered.task) == Some(in_unit)
}

/// Whether all that the check has of its own is what a guard can have.
fn can_guard(check: &Command, asking: &Asking<'_>) -> bool {
    let (own, main) = (&check.unit.settings, &asking.unit.settings);
    let fits = |own: Option<&Text>, main: Option<&Text>| {
        own.is_none() || own.map(Text::written) == main.map(Text::written)
    };
    let ([run], [main_run]) = (&check.invocations[..], &asking.command.invocations[..]) else {
        return false;
    };
    let spelled = |texts: &[Text]| Text::join(texts, "\0").written();
    check.role == Role::Main
        && check.refusal.is_none()
        && !check.unit.has(Setting::Guard)
        && !check.unit.has(Setting::LoginShell)
        && run.stdin.is_none()
        && own.tries.is_none()
        && own.only_when_notified == main.only_when_notified
        && spelled(&own.open_environment) == spelled(&main.open_environment)
        && (file_tests(&check.unit).is_empty()
            || file_tests(&check.unit) == file_tests(&asking.unit))
        && fits(own.user.as_ref(), main.user.as_ref())
        && fits(own.timeout.as_ref(), main.timeout.as_ref())
        && fits(run.cwd.as_ref(), main_run.cwd.as_ref())
}

fn file_tests(unit: &Unit) -> Vec<(bool, String)> {
    let creates = unit.settings.creates.iter().map(|test| (true, test.path.written()));
    creates.chain(unit.settings.removes.iter().map(|test| (false, test.path.written()))).collect()
}

/// `None` where the question has one answer only, or none that a shell can give plainly.
fn success((question, answer): Asked, keywords: &Keywords) -> Option<(Success, Passes)> {
    let passes = |on_success| if on_success { Passes::OnSuccess } else { Passes::OnFailure };
    // After any other status the play stops.
    let accepted = outcome::accepted(keywords)?;
    let successes = outcome::successes(keywords)?;
    let holds = |status: &u32| match &question {
        Question::Status(statuses) => statuses[*status as usize],
        _ => !successes.has(*status),
    };
    let (yes, no): (Vec<u32>, Vec<u32>) = match &question {
        Question::Output(success) => return Some((success.clone(), passes(answer))),
        Question::HasRun | Question::Exists => return None,
        _ => (0..=u8::MAX.into()).filter(|status| accepted.has(*status)).partition(holds),
    };
    let is_plain_for_yes = yes == [0] || (no != [0] && yes.len() <= no.len());
    let (statuses, answer) = if is_plain_for_yes { (yes, answer) } else { (no, !answer) };
    let is_plain = (1..=MOST_STATUSES).contains(&statuses.len());
    is_plain.then(|| (Success::Statuses(statuses), passes(answer)))
}

/// Gives the unit the check's keys, and what has to hold for a guard to do as the check does.
fn take_in(guard: &Guard<'_>, check: &Command, is_reached_alike: bool, asking: &mut Asking<'_>) {
    let (unit, own) = (&mut asking.unit, &check.unit);
    unit.add("when", Setting::Guard);
    for key in &own.keys {
        match key.setting {
            Setting::Other if listed(OF_A_CHECK, &key.name) => {}
            Setting::Other | Setting::Order | Setting::Expansion => unit.keys.push(key.clone()),
            Setting::Notifies => unit.add_other(&key.name, "no handler runs after the check"),
            Setting::Output if !unit.has(Setting::Output) => unit.add_other(&key.name, key.loss()),
            _ => {}
        }
    }
    unit.defaulted.extend(own.defaulted.iter().cloned());
    let mut clauses = Vec::new();
    // A guard is left out where the task is skipped anyway, and it runs in a dry run.
    if !is_reached_alike || !changes_nothing(&guard.registered.keywords) {
        clauses.push("changes nothing");
    }
    if own.settings.accepted != Accepted::Any {
        clauses.push("does not fail, which stops the source");
    }
    if own.settings.user.is_none() && unit.settings.user.is_some() {
        clauses.push("finds the same as the task's user");
    }
    if check.invocations[0].cwd.is_none() && asking.command.invocations[0].cwd.is_some() {
        clauses.push("finds the same in the task's directory");
    }
    // For a missing program the `command` module gives status 2, and a shell 127.
    if let Success::Statuses(statuses) = &guard.success
        && statuses.contains(&2) != statuses.contains(&127)
        && has_module(&guard.registered.keywords, "shell").is_none()
    {
        clauses.push("has its program");
    }
    let clause = |clause| format!("the check `{}` {clause}", guard.result);
    unit.assumptions.extend(clauses.into_iter().map(clause));
}

fn changes_nothing(keywords: &Keywords) -> bool {
    keywords.get("changed_when").and_then(super::flag) == Some(false)
}

/// The arguments of the task's module, if that is one of these.
fn has_module<'k>(keywords: &'k Keywords, modules: &str) -> Option<&'k Node> {
    let mut entries = keywords.0.iter();
    entries.find(|(key, _)| listed(modules, short_name(key))).map(|(_, arguments)| arguments)
}

fn stat_arguments(keywords: &Keywords) -> Option<&Node> {
    has_module(keywords, "stat")
}

fn stat_path(arguments: &Node) -> Option<Text> {
    if arguments.is_map() {
        return Some(arguments.get("path")?.text());
    }
    free_form::option(&arguments.text(), "path")
}
